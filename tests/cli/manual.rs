use crate::sandbox::{QUICK, Running, Sandbox, copy_in, succeeded};

/// Every `playbreed` line of the README, in order, with a small budget.
#[test]
fn the_readmes_examples_work() {
    let sandbox = Sandbox::new();
    copy_in(&sandbox, "examples", "examples");
    let lines = include_str!("../../README.md")
        .split("```")
        .skip(1)
        .step_by(2)
        .flat_map(str::lines)
        .map(|line| line.split(" #").next().unwrap().trim());
    let commands: Vec<&str> = lines
        .filter_map(|line| line.strip_prefix("playbreed ").or(line.strip_prefix("cargo run --release -- ")))
        .collect();
    assert!(commands.len() > 5);
    for command in commands {
        match command.split(' ').next().unwrap() {
            "evolve" => _ = sandbox.text(&format!("{command} --generations 3 {QUICK}")),
            // It needs Python, and so is in the second tier.
            "tune" => assert!(include_str!("../../docs/tuning.md").contains(command)),
            "export" => _ = sandbox.text(&format!("{command} --games 10")),
            "balance" => _ = sandbox.text(&format!("{command} --games 10 --time 1s")),
            "serve" => {
                let mut server = Running(sandbox.command(&format!("{command} --port 0")).spawn().unwrap());
                assert!(crate::serving::address_of(&mut server).starts_with("127.0.0.1:"));
            }
            _ => _ = succeeded(sandbox.run(command, "quit\n")),
        }
    }
}

#[test]
fn every_command_has_an_example_and_is_in_the_manual_and_the_completions() {
    let sandbox = Sandbox::new();
    let (help, completions) = (sandbox.text("--help"), sandbox.text("completions bash"));
    let listed =
        help.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names: Vec<&str> = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .filter(|&name| name != "help")
        .collect();
    assert!(names.len() > 20);
    for name in names {
        assert!(sandbox.text(&format!("{name} --help")).contains("Example:"), "{name}");
        assert!(
            include_str!("../../docs/commands.md").contains(&format!("| `{name}"))
                && completions.contains(name),
            "{name}"
        );
    }
}
