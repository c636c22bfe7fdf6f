//! The programs in the manual's pages.

use anyhow::ensure;

use crate::files;

/// Each fenced block, with its language.
pub fn blocks(page: &str) -> Vec<(&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')).collect()
}

/// Gives `run` each block of a language that a `text` block follows. That is what it must print.
pub fn check_programs(
    path: &str,
    language: &str,
    mut run: impl FnMut(&str) -> anyhow::Result<String>,
) -> anyhow::Result<()> {
    let page = files::source(path)?;
    let blocks = blocks(&page);
    let programs =
        Vec::from_iter(blocks.windows(2).filter(|pair| (pair[0].0, pair[1].0) == (language, "text")));
    ensure!(!programs.is_empty(), "{path} shows no program");
    for pair in programs {
        let printed = run(pair[0].1)?.replace("\r\n", "\n");
        ensure!(printed == pair[1].1, "a program in {path} now prints:\n{printed}");
    }
    Ok(())
}
