//! Plays a script, and prints each answer. It needs no file system, which bare wasm lacks.
//!
//! Its input is the script, and then each of a town's paths and files, with a NUL between each and the next.

use std::collections::BTreeMap;
use std::error::Error;

use townclock::{Content, Town, script};

fn play(input: &str) -> Result<String, Box<dyn Error>> {
    let mut parts = input.split('\0');
    let lines = parts.next().unwrap_or_default().lines();
    let files: BTreeMap<_, _> = std::iter::from_fn(|| parts.next().zip(parts.next())).collect();
    let mut town = Town::new(Content::read(&files, "town.json")?)?;
    Ok(lines.filter_map(|line| script::run_line(&mut town, line)).map(|answer| answer.json + "\n").collect())
}

fn main() -> Result<(), Box<dyn Error>> {
    print!("{}", play(&std::io::read_to_string(std::io::stdin())?)?);
    Ok(())
}

/// With no streams either, `run.mjs` passes the input and the output through one buffer.
#[cfg(target_arch = "wasm32")]
#[expect(unsafe_code, reason = "only `no_mangle`")]
mod exports {
    use std::sync::Mutex;

    static BUFFER: Mutex<Vec<u8>> = Mutex::new(Vec::new());

    #[unsafe(no_mangle)]
    extern "C" fn buffer(length: usize) -> *mut u8 {
        let mut buffer = BUFFER.lock().unwrap();
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    }

    #[unsafe(no_mangle)]
    extern "C" fn play() -> usize {
        let mut buffer = BUFFER.lock().unwrap();
        let output = super::play(&String::from_utf8_lossy(&buffer));
        *buffer = output.unwrap_or_else(|error| error.to_string()).into_bytes();
        buffer.len()
    }
}
