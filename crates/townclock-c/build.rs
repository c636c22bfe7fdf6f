//! Names the shared library. Otherwise a game would look for it at the path where it was built or linked.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux" | "android") => println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libtownclock_c.so"),
        Ok("macos" | "ios") => {
            println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libtownclock_c.dylib");
        }
        _ => {}
    }
}
