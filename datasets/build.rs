fn main() {
    // The compiler does not notice a file that is added to an embedded folder.
    println!("cargo::rerun-if-changed=files");
}
