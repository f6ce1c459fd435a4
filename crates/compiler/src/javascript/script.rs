//! Modules joined into one plain script, since a worker of a page that is opened from disk can import no files.

/// A script in which each module has a scope of its own, and leaves its exports in `modules`, by its file's name.
pub struct Script(String);

impl Default for Script {
    fn default() -> Self {
        Self("\"use strict\";\nconst modules = {};\n".to_owned())
    }
}

impl Script {
    /// Adds a module after those that it imports. It may import only names in braces, and export only declarations.
    pub fn add(&mut self, name: &str, module: &str) {
        self.0 += &format!("modules[\"{name}\"] = (() => {{\n");
        let mut exports = Vec::new();
        let mut lines = module.lines();
        while let Some(line) = lines.next() {
            if let Some(import) = line.strip_prefix("import ") {
                let mut import = import.to_owned();
                while !import.ends_with(';') {
                    import += lines.next().expect("an import ends");
                }
                let (names, path) = import.split_once(" from \"").expect("an import names a file");
                let file = path.trim_end_matches("\";").rsplit('/').next().unwrap_or_default();
                self.0 += &format!("const {} = modules[\"{file}\"];", names.replace(" as ", ": "));
            } else if let Some(declaration) = line.strip_prefix("export ") {
                let words = declaration.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
                exports.extend(words.filter(|&word| word != "async").nth(1));
                self.0 += declaration;
            } else {
                self.0 += line;
            }
            self.0.push('\n');
        }
        self.0 += &format!("return {{ {} }};\n}})();\n", exports.join(", "));
    }

    pub fn into_text(self) -> String {
        self.0
    }
}
