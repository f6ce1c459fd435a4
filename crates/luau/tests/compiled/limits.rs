//! Compiled rules keep the promises of the sandbox, and their errors read as the interpreter's do.

use games::Game;

use crate::lockstep::{Pair, rules};

#[test]
fn errors_are_the_interpreters_word_for_word() {
    let mistakes = [
        ("state.missing.x = 1", "attempt to index nil"),
        ("see(n + {})", "attempt to perform arithmetic"),
        ("see(n < 'a')", "attempt to compare"),
        ("state.missing()", "attempt to call"),
        ("for _ in n do end", "attempt to iterate"),
        ("for _ = 1, {} do end", "invalid 'for' limit"),
        ("state[nil] = 1", "index is nil"),
        ("table.insert(table.freeze({ 1 }), 2)", "readonly"),
        ("total = 1", "readonly"),
        ("assert(n < 0, 'mine')", "mine"),
        ("see(math.random())", "not available"),
        ("see(os.time())", "not available"),
        ("table.sort({ 3, 1, 2, 5, 4 }, function() return true end)", "invalid order function"),
        ("see(table.create(2 ^ 29, 0))", "table overflow"),
        ("see(('x'):rep(2 ^ 29))", "MB of memory"),
        ("return {}", "returned a table"),
        ("state.n = 'x'", "must be a whole number"),
        ("local function down(d) return down(d + 1) + 1 end down(1)", "stack overflow"),
        (
            "local t = setmetatable({}, { __index = function(t, k) return t[k + 1] end }) see(t[1])",
            "stack overflow",
        ),
        ("local t = {} while true do table.insert(t, { 1, 2, 3, 4, 5, 6, 7, 8 }) end", "MB of memory"),
        ("local s = 'x' while true do s ..= s end", "MB of memory"),
    ];
    for (mistake, expected) in mistakes {
        let fault = Pair::new(&rules("", &format!("if n == 5 then {mistake} end"))).compare(1, 20);
        assert!(fault.clone().unwrap().is_some_and(|fault| fault.contains(expected)), "{mistake}: {fault:?}");
    }
}

#[test]
fn an_endless_loop_is_stopped_and_named() {
    let game = Pair::new(&rules("", "while true do end")).compiled;
    game.play(&mut game.start(), 0);
    let fault = game.take_fault().unwrap_err().to_string();
    assert!(fault.contains("line 9") && fault.contains("endless loop"), "{fault}");
}

#[test]
fn slow_steps_count_for_all_their_work() {
    let loops = [
        ("", "local seen = {} while true do seen[{}] = true end"),
        (
            "",
            "local t = table.create(100000, 1) while true do t[2] = nil for i in ipairs(t) do t[math.min(i + 1, 99999)] = 1 end end",
        ),
        (
            "local T = {} for i = 1, 20000 do T[`k{i}`] = i end",
            "while true do local k = next(T) while k do k = next(T, k) end end",
        ),
        ("", "local a = ('x'):rep(4e6) local b = a .. 'y' while a < b do end"),
        (
            "",
            "local t, i = table.create(200000, 1), 0 t.a = 1 while true do i += 1 t[-i] = 1 t[1 - i] = nil end",
        ),
    ];
    for (top, play) in loops {
        // The compiler's own trial stops at the limit, and does not go on in the interpreter.
        let obstacle = Pair::new(&rules(top, play)).compiled.not_compiled().unwrap();
        assert!(obstacle.cause.contains("million steps"), "{play}: {obstacle:?}");
    }
}

#[test]
fn work_beyond_the_limits_of_compiled_code_is_finished_by_the_interpreter() {
    let cases = [
        ("local sum = 0 for i = 1, 21e6 do sum += i % 3 end see(sum)", "million steps"),
        ("local function down(d) return d > 0 and down(d - 1) + 1 or 0 end see(down(15000))", "calls nest"),
        ("for i = 1, 5000 do see(#table.create(1000, i)) end", "32 MB"),
        ("see(select('#', table.unpack(table.create(2000, 1))))", "1,000 values"),
    ];
    for (play, cause) in cases {
        let Pair { compiled, interpreted } = Pair::new(&rules("", play));
        let keys = [&compiled, &interpreted].map(|game| {
            let mut state = game.start();
            game.play(&mut state, 0);
            game.take_fault().unwrap();
            game.key(&state)
        });
        assert_eq!(keys[0], keys[1]);
        assert!(compiled.not_compiled().unwrap().cause.contains(cause), "{play}");
    }
}

#[test]
fn strings_and_kept_tables_that_pile_up_are_forgotten_without_a_trace() {
    let play = "last = table.create(20000, n) see(#last, #(('x'):rep(200000) .. n .. move .. #state.trail)) state.trail ..= ('y'):rep(move)";
    let pair = Pair::new(&rules("local last", play).replace("n = 0", "n = 0, trail = ''"));
    assert_eq!(pair.compare(1, 400), Ok(None));
    assert_eq!(pair.compiled.not_compiled(), None);
}
