//! Problems: Luau files of cases, as an objective.

use crate::sandbox::{Sandbox, copy_in};

/// The cases of x * y + 1 on a grid, with this body for `error` on line 6.
fn problem(error: &str) -> String {
    format!(
        "local cases = {{}}\n\
         for x = 1, 8 do for y = 1, 8 do\n\
         table.insert(cases, {{ x = x, y = y, right = x * y + 1 }})\n\
         end end\n\
         return {{ inputs = {{ 'x', 'y' }}, cases = cases, error = function(answer, case)\n{error}\nend }}\n"
    )
}

const DISTANCE: &str = "return math.abs(answer - case.right)";

#[test]
fn the_template_is_sound_and_is_solved_exactly() {
    let sandbox = Sandbox::new();
    sandbox.text("new mine.luau --template problem");
    assert!(sandbox.text("check mine.luau").contains("100 cases of 2 inputs"));
    let outcome = sandbox.json("evolve mine.luau --generations 60 --set genome.kind=critter --out run");
    assert_eq!(
        (&outcome["verdict"]["cases"]["exact"], &outcome["verdict"]["improved"]),
        (&true.into(), &true.into())
    );
    assert!(sandbox.text("show run").contains(outcome["formula"].as_str().unwrap()));
    assert!(sandbox.read("run/champion.json").contains("\"problem\": {"));
    sandbox.refuses("match mine.luau random random", &["a problem", "`playbreed evolve`"]);
    sandbox.refuses("play othello run", &["it answers a problem"]);
}

#[test]
fn trees_and_critters_solve_the_logic_example_on_held_out_cases() {
    let sandbox = Sandbox::new();
    copy_in(&sandbox, "examples/problems", "examples");
    for kind in ["trees", "critter"] {
        let outcome =
            sandbox.json(&format!("evolve examples/alarm.luau --generations 150 --set genome.kind={kind}"));
        assert_eq!(
            outcome["verdict"]["summary"], "Improved: it is right on all 51 held-out cases.",
            "{kind}"
        );
    }
}

#[test]
fn every_genome_improves_on_the_formula_example_whatever_the_threads_and_resumes() {
    let sandbox = Sandbox::new();
    copy_in(&sandbox, "examples/problems", "examples");
    for (kind, generations) in
        [("trees", 20), ("critter", 20), ("registers", 20), ("weights", 200), ("network", 200)]
    {
        let evolve = format!("evolve examples/braking.luau --set genome.kind={kind}");
        let whole = sandbox.json(&format!("{evolve} --generations {generations} --out {kind}"));
        assert_eq!(whole["verdict"]["improved"], true, "{whole}");
        sandbox.text(&format!("{evolve} --generations 5 --threads 3 --out {kind}-parts"));
        sandbox.text(&format!("resume {kind}-parts --generations {generations} --threads 1"));
        let [whole, parts] =
            ["", "-parts"].map(|suffix| sandbox.read(&format!("{kind}{suffix}/champion.json")));
        assert_eq!(whole, parts, "{kind}");
    }
}

#[test]
fn weights_find_a_linear_relation_in_any_units_and_a_critter_says_what_it_cannot_see() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "cars.luau",
        "local cases = {}\n\
         for n = 1, 200 do\n\
         local year, metres, wear = 1995 + n % 30, n * 7919 % 200 * 1e8, n * 31 % 7 * 1e-6\n\
         local price = 800 * (year - 2000) - 4e-7 * metres - 5e8 * wear + 30000\n\
         table.insert(cases, { year = year, metres = metres, wear = wear, price = price })\n\
         end\n\
         return { inputs = { 'year', 'metres', 'wear' }, cases = cases,\n\
         error = function(answer, case) return math.abs(answer - case.price) end }\n",
    );
    assert_eq!(
        sandbox.json("evolve cars.luau --generations 400 --set genome.kind=weights")["formula"],
        "answer = 34000 + 800 * (year - 2010) - 4e-7 * (metres - 10000000000) - 500000000 * wear\n"
    );
    let log = sandbox.run("evolve cars.luau --generations 1 --set genome.kind=critter", "").stderr;
    let log = String::from_utf8(log).unwrap();
    assert!(
        log.contains("`metres` times 100, which is beyond") && log.contains("`wear` times 100, which always")
    );
}

#[test]
fn held_out_cases_play_no_part_in_breeding() {
    let sandbox = Sandbox::new();
    // Every case prints its inputs when it is asked about an answer that no check or baseline tries.
    sandbox.write(
        "spy.luau",
        problem(&format!("if answer == 22 then print('asked', case.x, case.y) end {DISTANCE}")),
    );
    let asked = |flags: &str| {
        let output = sandbox.run(
            &format!("evolve spy.luau --set genome.primitives=['22'] --set genome.constants=0 {flags}"),
            "",
        );
        let log = String::from_utf8(output.stderr).unwrap();
        let (breeding, testing) = log.split_once("Testing the champion").unwrap();
        let cases = |text: &str| -> std::collections::HashSet<String> {
            text.lines().filter(|line| line.starts_with("asked")).map(str::to_owned).collect()
        };
        (cases(breeding).len(), cases(testing).difference(&cases(breeding)).count())
    };
    assert_eq!(asked("--generations 2"), (51, 13));
    assert_eq!(asked("--generations 2 --set problem.held_out=0"), (64, 0));
}

#[test]
fn a_missing_answer_or_an_error_that_is_not_finite_is_the_worst_and_no_crash() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "strict.luau",
        problem(&format!("assert(answer == answer and math.abs(answer) < math.huge) {DISTANCE}")),
    );
    let overflowing =
        "--set genome.primitives=['*','1e200'] --set genome.constants=0 --set genome.max_nodes=9";
    let verdict =
        sandbox.json(&format!("evolve strict.luau --generations 3 --out run {overflowing}"))["verdict"]
            .take();
    assert_eq!((&verdict["improved"], &verdict["cases"]["champion"]["missing"]), (&false.into(), &13.into()));
    assert!(sandbox.text("show run").contains("no finite answer or error on 13 of 13"));

    sandbox.write("log.luau", problem("return math.abs(math.log(answer / case.right))"));
    for kind in ["trees", "weights"] {
        let outcome = sandbox.json(&format!("evolve log.luau --generations 30 --set genome.kind={kind}"));
        assert_eq!(outcome["verdict"]["cases"]["champion"]["missing"], 0, "{outcome}");
    }
}

#[test]
fn mistakes_name_their_place_and_their_mend() {
    let sandbox = Sandbox::new();
    let sound = problem(DISTANCE);
    let mistakes = [
        (problem("return answer - case.rihgt"), ["bad.luau, line 6", "to case 1"]),
        (problem("return answer - case.right"), ["returned -2", "math.abs"]),
        (problem("local _ = 1"), ["must return a number", "nil"]),
        (problem("case.seen = true return 0"), ["line 6", "readonly"]),
        (problem("cases.calls = (cases.calls or 0) + 1 return cases.calls"), ["keep nothing", "case 64"]),
        (problem("return os.time()"), ["line 6", "`os` is not available"]),
        (sound.replace("error =", "eror ="), ["`eror`", "`error`"]),
        (sound.replace("'y' }", "'z' }"), ["case 1 has no `z`", "bad.luau"]),
        (sound.replace("y = y,", "y = 'two',"), ["case 1 has a string for `y`", "a number"]),
        (sound.replace("y = y,", "y = 0 / 0,"), ["case 1", "-1e12 to 1e12"]),
        (sound.replace("x * y + 1", "if x * y == 3 then 0 / 0 else 1"), ["NaN", "case 3"]),
        (sound.replace("'y' }", "'X' }"), ["inputs", "twice"]),
        (sound.replace("cases = cases", "cases = {}"), ["cases", "1 to 100,000"]),
    ];
    for (text, phrases) in mistakes {
        sandbox.write("bad.luau", text);
        sandbox.refuses("evolve bad.luau", &phrases);
        let checked = sandbox.run("check bad.luau", "");
        assert!(
            checked.status.code() == Some(1) && String::from_utf8_lossy(&checked.stdout).contains(phrases[0])
        );
    }
    sandbox.write("late.luau", problem(&format!("assert(answer ~= 56, 'no 56') {DISTANCE}")));
    sandbox.fails(1, "evolve late.luau --generations 9", &["late.luau, line 6", "no 56", "the answer 56"]);
    sandbox.write("fine.luau", sound);
    sandbox.refuses("evolve fine.luau --set genome.kind=bits", &["`bits`", "trees"]);
    sandbox.refuses("evolve fine.luau,size=3", &["`size`"]);
    sandbox.refuses("evolve fine.luau --set problem.held_out=0.01", &["problem.held_out", "too few"]);
}

#[test]
fn options_are_kept_and_a_few_cases_all_train() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "xor.luau",
        "local flip = option('flip', false)\nlocal cases = {}\n\
         for n = 0, 3 do table.insert(cases, { a = n % 2 == 1, b = n > 1 }) end\n\
         return { inputs = { 'a', 'b' }, cases = cases,\n\
         error = function(answer, case) return (answer > 0) ~= ((case.a ~= case.b) ~= flip) end }\n",
    );
    sandbox.write("mine.toml", sandbox.text("recipes xor.luau,flip=true"));
    let verdict = sandbox.json("evolve mine.toml --generations 9 --out run")["verdict"].take();
    assert!(
        verdict["summary"].as_str().unwrap().starts_with("It is right on 4 of 4 cases. None was held out")
    );
    assert!(
        verdict["improved"] == false && sandbox.read("run/recipe.toml").contains("options = \"flip=true\"")
    );
    sandbox.text("evolve xor.luau --set problem.options=flip=true --generations 9 --out set");
    assert_eq!(sandbox.read("set/champion.json"), sandbox.read("run/champion.json"));
    std::fs::remove_file(sandbox.path("xor.luau")).unwrap();
    assert_eq!(sandbox.json("resume run --generations 12")["verdict"]["cases"]["exact"], true);
}
