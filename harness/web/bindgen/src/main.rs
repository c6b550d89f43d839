//! `wavemill-bindgen MODULE FOLDER` does the work of the wasm-bindgen command. That must have the very version of
//! the library in the module, which Cargo.lock sees to here.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, folder] = &arguments[..] else { return Err("usage: wavemill-bindgen MODULE FOLDER".into()) };
    Bindgen::new()
        .input_path(module)
        .out_name("wavemill")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .generate(folder)?;
    Ok(())
}
