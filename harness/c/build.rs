//! Gives the shared library its own name. Without one, a game that links it by its path, as CMake does, looks for it
//! at that path on the player's machine.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let system = std::env::var("CARGO_CFG_TARGET_OS").expect("Cargo names the target");
    match system.as_str() {
        "linux" | "android" => println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libwavemill.so"),
        "macos" => println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libwavemill.dylib"),
        _ => {}
    }
}
