//! Reads the image files that a map names.

use std::fs;
use std::io::ErrorKind;

const FILE_BYTES: u64 = 64 << 20;
/// Of all the images of one map.
const TOTAL_BYTES: u64 = 256 << 20;

#[derive(Default)]
pub struct Images {
    /// Each image's path and bytes, in the order in which they were opened.
    pub files: Vec<(String, Vec<u8>)>,
    bytes: u64,
}

impl Images {
    /// Keeps a file if it is an image of a kind that browsers show, and returns its width and height. So a map cannot
    /// have any other file sent to the page.
    pub fn open(&mut self, path: &str) -> Result<[u32; 2], String> {
        let unreadable = |error: std::io::Error| match error.kind() {
            ErrorKind::NotFound => format!("there is no file `{path}`"),
            _ => format!("cannot read `{path}`: {error}"),
        };
        // A pipe would block, and a device may never end.
        let metadata = fs::metadata(path).map_err(unreadable)?;
        if !metadata.is_file() {
            return Err(format!("`{path}` is not a file"));
        } else if metadata.len() > FILE_BYTES {
            return Err(format!("`{path}` is over {} MiB", FILE_BYTES >> 20));
        } else if self.bytes + metadata.len() > TOTAL_BYTES {
            return Err(format!("the map's images are over {} MiB in all", TOTAL_BYTES >> 20));
        }
        self.bytes += metadata.len();
        let bytes = fs::read(path).map_err(unreadable)?;
        let side = |pixels: usize| u32::try_from(pixels).ok().filter(|&pixels| pixels > 0);
        let size =
            imagesize::blob_size(&bytes).ok().and_then(|size| Some([side(size.width)?, side(size.height)?]));
        let size = size.ok_or_else(|| format!("`{path}` is not a PNG, JPEG, GIF, WebP or BMP image"))?;
        self.files.push((path.into(), bytes));
        Ok(size)
    }
}
