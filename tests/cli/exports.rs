//! That exported code compiles and gives playbreed's values is checked by tests/oracles/exports_against_compilers.py.

use crate::sandbox::{QUICK, Sandbox};

#[test]
fn an_export_is_ascii_and_says_its_size() {
    let sandbox = Sandbox::new();
    for file in ["p.py", "p.mjs", "p.c", "p.rs"] {
        let bytes = sandbox.json(&format!("export swh -o {file} --prefix swh_"))["bytes"].clone();
        let code = sandbox.read(file);
        assert!(
            code.is_ascii()
                && code.contains("swh_evaluate(")
                && code.contains("1 Black (X)")
                && bytes == code.len(),
            "{code}"
        );
    }
    sandbox.fails(1, "export swh -o big.c --max-bytes 100", &["over the 100"]);
    assert!(!sandbox.path("big.c").exists());
    sandbox.refuses("export swh --lang pyton", &["`python`"]);
    sandbox.refuses("export swh --lang c --prefix a;b", &["--prefix"]);
}

#[test]
#[cfg(unix)]
fn an_export_goes_through_a_link() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.py", "old");
    std::os::unix::fs::symlink("bot.py", sandbox.path("link.py")).unwrap();
    sandbox.text("export swh -o link.py");
    assert!(sandbox.path("link.py").is_symlink() && sandbox.read("bot.py").contains("def evaluate("));
}

#[test]
fn what_cannot_be_exported_says_what_to_use() {
    let sandbox = Sandbox::new();
    sandbox.write("c.b98", "11M");
    sandbox.refuses("export c.b98 --lang c", &["`critter`", "`ntuple`"]);
    sandbox.write("r.trees", "combine random\nblack\nwhite");
    sandbox.refuses("export r.trees --lang c", &["\"phase\""]);
    sandbox.text(&format!("evolve go-features,size=4 --generations 1 --out go {QUICK}"));
    sandbox.refuses("export go --lang c", &["`my_liberties`", "`ntuple`"]);
}
