//! Random rules files that use as much of Luau as the compiler covers, and seldom make an error.
//!
//! A program is grown from templates, in which `@` and a letter stand for a random piece of that kind. Every function
//! has the same variables: numbers `x`, `y` and `z`, a string `s`, a `list` with no gaps, a `set` with any numbers as
//! keys, a record `named` with strings as keys, and a `point` with a metatable.

use base::{Rng, Stream};

const FUNCTIONS: usize = 5;

#[rustfmt::skip]
const NUMBERS: [&[&str]; 2] = [
    &[
        "x", "y", "z", "x", "y", "@i", "@i", "@i", "#list", "#s", "state.n", "state.total", "point.x", "LIMIT", "0", "(-1)",
        "0.5", "2.75", "1073741823", "(-1073741824)", "4294967295", "(list[@i] or 0)", "(set[@i] or 1)", "(ROW[@i] or 2)",
    ],
    &[
        "(@n + @n)", "(@n - @n)", "(@w * @w)", "(@n * @i)", "(@n / @p)", "(@n // @p)", "(@n % @p)", "(@w % -@p)", "(@w // -@p)",
        "(- @n)", "(@w ^ 2)", "(@w ^ 3)", "(@p ^ 0.5)", "(2 ^ @w)", "(7 - @n)", "(3 / @p)", "(if @b then @n else @n)",
        "(@b and @n or @n)", "math.min(@n, @n)", "math.max(@n, @n, @n)", "math.abs(@n)", "math.floor(@n)", "math.ceil(@n)",
        "math.round(@n)", "math.sign(@n)", "math.clamp(@n, -3, @p)", "math.sqrt(@p)", "math.fmod(@n, @p)", "math.log(@p)",
        "math.log(@p, 2)", "math.exp(@w)", "math.sin(@w)", "math.cos(@w)", "math.tanh(@w)", "math.atan2(@w, @w)",
        "math.pow(@p, @w)", "(math.modf(@n))", "bit32.band(@m, @m)", "bit32.bor(@m, @m, @w)", "bit32.bxor(@m, @m)",
        "bit32.bnot(@m)", "bit32.lshift(@m, @w * 5)", "bit32.rshift(@m, @w)", "bit32.arshift(@m, @w)", "bit32.countlz(@m)",
        "bit32.countrz(@m)", "bit32.extract(@m, @p, 3)", "bit32.extract(@m, 4)", "bit32.replace(@m, @m, @p, 2)",
        "(list[@n] or 0)", "(set[@k] or 0)", "(named[@s] or 0)", "(named.b or 0)", "(ROW[@w] or 3)", "(WAYS[@s] or 0)",
        "(table.find(@l, @w) or 0)", "#@l", "#@s", "(@s:byte(@w) or 0)", "(tonumber(@s) or 0)", "(@s:find('a') or 0)", "(select(-1, @s:find(@s, @w, true)) or 0)", "(@s:find('%d', @w) or 0)",
        "select('#', @v)", "(select(-1, @v, @n))", "sum(@v)", "many(@v)", "fib(@p)", "cached(@p)", "table.maxn(set)",
        "@o:size()", "@o.y", "@o.spare", "rawlen(@l)", "(function(a) x = @w return a + x end)(@n)",
    ],
];
#[rustfmt::skip]
const SMALL: [&[&str]; 2] = [&["@i", "(x // 1 % 7)", "(state.n % 5 - 2)", "(#list - 3)"], &["(@n // 1 % 9 - 3)", "(#@s % 6)"]];
#[rustfmt::skip]
const KEYS: [&[&str]; 2] = [&["@i", "@w", "(state.n * 7 % 40)"], &["(@n // 1 % 70)", "(@w * 300)", "(@w / 2)", "@p"]];
#[rustfmt::skip]
const BOOLEANS: [&[&str]; 2] = [
    &["true", "false", "(x < y)", "(y == z)", "(state.n % 2 == 0)", "(state.n > 9)", "(z ~= 0)"],
    &[
        "(@n < @n)", "(@n <= @n)", "(@n > @i)", "(@w == @w)", "(@n ~= @n)", "(@s < @s)", "(@s >= @s)", "(@s == 'a')",
        "(not @a)", "(@b and @b)", "(@b or @b)", "(@a == @a)", "(@a == nil)", "(@a ~= false)", "(next(set) == nil)",
        "bit32.btest(@m, @m)", "(type(@a) == 'number')", "rawequal(@a, @a)", "(@o == @o)", "(@o < @o)", "(@o <= @o)",
        "(@l == list)",
    ],
];
#[rustfmt::skip]
const STRINGS: [&[&str]; 2] = [
    &["s", "('a')", "('b')", "('')", "('up')", "('12')", "('a key that is long enough to be hashed in blocks of bytes')"],
    &[
        "(@s .. @s)", "(@s .. @n .. '-')", "tostring(@a)", "(@s:sub(@w, @w))", "(@s:sub(@w))", "(@s:upper())", "(@s:lower())",
        "(@s:reverse())", "(@s:rep(@w))", "string.char(97 + @p, 65)", "(`{@n}:{@s}`)", "string.format('%d %s', @w, @s)",
        "string.format('%5.2f%%', @n)", "table.concat(@l, ',')", "table.concat(@l)", "(@s:gsub('%d', 'n'))", "typeof(@a)",
    ],
];
#[rustfmt::skip]
const LISTS: [&[&str]; 2] = [
    &["list", "list", "ROW", "state.list", "({})"],
    &["({ @n, @n, @n })", "table.create(@p, @n)", "table.clone(@l)", "({ @v })"],
];
#[rustfmt::skip]
const POINTS: [&[&str]; 2] = [&["point", "ORIGIN"], &["Point.new(@w, @n)", "(@o + @o)", "(- @o)", "(@o * @w)"]];
#[rustfmt::skip]
const ANY: [&[&str]; 2] = [&["nil", "@n", "@b", "@s", "set[@i]", "named.c"], &["@n", "@b", "@s", "(@a or @a)", "(@a and @a)", "list[@w]"]];
#[rustfmt::skip]
const SEVERAL: [&[&str]; 2] = [
    &["@n", "@n, @n", "table.unpack(list)"],
    &["@n, @v", "pair(@n, @n)", "same(@v)", "select(2, @n, @v)", "@n, @n, @n, @n, @v", "unpack(@l)"],
];
#[rustfmt::skip]
const SETS: &[&str] = &[
    "{}", "{ [@k] = @n }", "{ @n, @n, [@k] = @n }", "table.create(@p)", "table.create(@p, 1)", "{ [1] = 1, [2] = 2, [5] = 3 }",
    "{ @n, nil, @n }", "table.clone(set)", "state.set", "{ [0] = @n, @v }",
];
#[rustfmt::skip]
const RECORDS: &[&str] =
    &["{}", "{ a = @n, b = 2, c = @n }", "{ up = 1, [@s] = @n }", "{ @n, b = @n }", "table.clone(named)", "state.named", "table.pack(@v)"];
#[rustfmt::skip]
const STATEMENTS: [&[&str]; 2] = [
    &[
        "x = @n % 5000", "y = math.clamp(@n, -1e12, 1e12)", "z = @w", "x += @w", "x, y = y, x", "y, z = pair(@w, @w)",
        "s = @s:sub(1, 40)", "see(@a)", "see(@n)", "see(@b)", "see(@s)", "see(@o.x)", "see(table.pack(@v))",
        "list = table.clone(@l)", "list = state.list", "if #list < 30 then table.insert(list, @w) end",
        "if #list < 30 then table.insert(list, @p % (#list + 1) + 1, @w) end", "if #list < 30 then list[#list + 1] = @w end",
        "see(table.remove(list))", "see(table.remove(list, @w))", "if #list > 0 then list[#list] = nil end",
        "if #list > 0 then list[@p % #list + 1] = @w end", "table.sort(list)",
        "table.sort(list, function(a, b) return a // 3 > b // 3 end)", "if @b then table.clear(list) end",
        "if #list < 15 then table.move(list, 1, #list, @p % (#list + 1) + 1) end", "set[@k] = @w", "set[@k] = @w", "set[@k] = nil",
        "for i = @w, @p * 3, @p do set[i] = i end", "rawset(set, @k, 1)", "set = @e", "if @b then table.clear(set) end",
        "table.move(list, 1, @p, @p, set)", "named[@s:sub(1, 50)] = @w", "named.b = @w", "named.d = @w", "named = @r",
        "for key, value in set do see(key) see(value) end", "for key in pairs(named) do see(key) end",
        "for key, value in next, set do set[key] = if value > 1 then nil else value + 1 end",
        "for key, value in WAYS do see(key) y += value end", "see((next(set)))", "for _, value in ipairs(set) do see(value) end",
        "for letter in @s:gmatch('.') do see(letter) end", "for a, b in @s:gmatch('(%w)()') do see(a) see(b) end",
        "state.list = list", "state.set = set", "state.named = named", "state.other = state.list", "state.token = ROW",
        "state.total = @n % 1000", "point = Point.new(@w, @w)", "state.point = @o", "point = state.point",
    ],
    &[
        "if @b then @B else @B end", "if @a then @B elseif @b then @B end", "for i = 1, @p do z = i @B end",
        "for i = @p, 1, -2 do @B if @b then continue end y = i end", "for i = 0.5, @w, 1.5 do see(i) if @b then break end end",
        "for i = @w, @w, (if @b then 1 else -1) do see(i) end", "for i, value in table.clone(@l) do z = value if i > 3 then break end @B end",
        "for _, value in ipairs(list) do y = value if @b then table.remove(list) end end",
        "for i, value in list do if i % 2 == 0 and #list < 20 then table.insert(list, value) end end",
        "for i in upto(@p) do z = i @B end", "do local n = @p while n > 0 do n -= 2 @B end end",
        "do local n = 0 repeat local last = n n += 1 local function f() last += x end f() see(last) until last > 2 or n > 3 end",
        "do local x, y = @w, @w @B see(x) end", "do local function inner(z, ...) @B return z, ... end see((inner(@w, @v))) end",
        "do local fs = {} for i = 1, 2 do local z = i if @b then fs[#fs + 1] = function() z += 1 @B return z end end z *= 2 end for _, f in fs do see(f() + f()) end end",
        "if @b then return x, y end",
    ],
];

const TOP: &str = "local game = { seats = 1, counts = { { name = 'n', max = 30 } } }
local LIMIT = option('limit', 9)
local ROW, WAYS = { 3, 1, 2 }, { up = 1, a = 2, b = -1, [''] = 0.5 }
local Base = { spare = 6 }
function Base:size() return math.abs(self.x) + 1 end
local Point = setmetatable({}, { __index = Base })
Point.__index = Point
function Point.new(x, y) return setmetatable({ x = x, y = y % 100 }, Point) end
function Point.__add(a, b) return Point.new((a.x + b.x) % 50, a.y + b.y) end
function Point.__mul(a, k) return Point.new(a.x * k % 50, a.y) end
function Point.__unm(a) return Point.new(-a.x, a.y) end
function Point.__lt(a, b) return a.x < b.x end
local ORIGIN = Point.new(0, 0)
function pair(a, b) return b, a end
local function same(...) return ... end
local function sum(...) local total = 0 for _, term in { ... } do total += term end return total end
function many(a, b, c, d, e, f) return (f or 1) - (e or 2) + (a or d or 3) end
local function fib(n) return if n < 2 then n else fib(n - 1) + fib(n - 2) end
local memo = {}
local function cached(n) memo[n] = memo[n] or { fib(n) } return memo[n][1] end
local function upto(n) local i = 0 return function() i += 1 return if i <= n then i else nil end end
local steps = {}
";

const BOTTOM: &str = "function game.start()
return { n = 0, total = 0, seen = {}, list = { 2, 1 }, set = {}, named = { a = 1 }, point = Point.new(1, 2) }
end
function game.turn(state) return if state.n == 30 then 'over' else 1 end
function game.moves(state)
local moves = {}
for step in steps do moves[step] = { step = step, list = state.list } end
return moves
end
function game.play(state, move)
state.n += 1
state.seen = {}
state.x, state.y = steps[move.step](state, move.list, state.n, state.total)
end
function game.scores(state) return { #state.seen } end
return game";

struct Generator(Rng);

impl Generator {
    fn expand(&mut self, template: &str, depth: usize) -> String {
        let mut parts = template.split('@');
        let mut text = parts.next().unwrap().to_owned();
        for part in parts {
            text += &self.piece(part.chars().next().unwrap(), depth);
            text += &part[1..];
        }
        text
    }

    fn piece(&mut self, kind: char, depth: usize) -> String {
        let branches = usize::from(depth > 0 && self.0.below(3) > usize::from(kind == 'S'));
        let templates = match kind {
            'i' => return self.0.below(9).to_string(),
            'B' => return (0..=self.0.below(2)).map(|_| self.piece('S', depth) + ";\n").collect(),
            'p' => &["(@w % 5 + 1)", "3", "8"],
            'm' => &["(@n % 1e10)", "@w", "(state.n * 37)"],
            'e' => SETS,
            'r' => RECORDS,
            'n' => NUMBERS[branches],
            'w' => SMALL[branches],
            'k' => KEYS[branches],
            'b' => BOOLEANS[branches],
            's' => STRINGS[branches],
            'l' => LISTS[branches],
            'o' => POINTS[branches],
            'a' => ANY[branches],
            'v' => SEVERAL[branches],
            _ => STATEMENTS[branches],
        };
        let template = *self.0.pick(templates);
        let is_simple_statement = kind == 'S' && branches == 0;
        self.expand(template, if is_simple_statement { 2 } else { depth.saturating_sub(1) })
    }
}

pub fn program(seed: u64) -> String {
    let mut generator = Generator(Stream::new(seed).purpose("program").rng());
    let mut source = TOP.to_owned();
    if generator.0.below(2) == 0 {
        source += "function Point.__eq(a, b) return a.x == b.x end\n";
    }
    for step in 1..=FUNCTIONS {
        source += &format!(
            "steps[{step}] = function(state, list, x, y)
local z, s, set, named, point = 1, 'b', state.set, state.named, state.point
local function see(value) state.seen[#state.seen + 1] = if value == nil then 'nothing' else value end
{}return x, z
end\n",
            generator.expand("@B@B@B@B", 2)
        );
    }
    source + BOTTOM
}
