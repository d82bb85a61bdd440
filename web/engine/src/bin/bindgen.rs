//! `bindgen MODULE FOLDER` writes `engine_bg.wasm` and its JavaScript bindings.
//!
//! As a part of this package it always has the same version of wasm-bindgen as the module.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    let [module, folder] = &arguments[..] else {
        return Err("usage: bindgen MODULE FOLDER".into());
    };
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(module)
        .out_name("engine")
        .no_modules(true)?
        .remove_name_section(true)
        .generate(folder)?;
    Ok(())
}
