-- <rules>
-- For a rules file, an export has those rules here, where they can reach none of the locals below.
-- </rules>
-- <model>
-- An export has its player here. These stand in for it, so that this file can be checked as it is.
local SEATS, SHOWN, MEMORY, AFTERSTATES, READS_SCORES, HAS_SECRETS, SAMPLE_PLIES = ...
local LEVELS, SAMPLE_MOVES, FACT_NAMES = ...
local lead_of, judge, outcome, sample_faces, differences, is_sample_move, log_odds = ...
local note_change, plant, add_move, sprout, simulate, merit = ...
-- </model>

-- The bot stops early by this share of its time and so many seconds more, to have its answer out in time.
local SPARE_SHARE = 0.1
local SPARE_SECONDS = 0.001

-- Sorts moves from the highest merit down. Equal ones stay as they were.
local function sort_by(moves, merits)
    for index = 2, #moves do
        local move, worth, place = moves[index], merits[index], index
        while place > 1 and merits[place - 1] < worth do
            moves[place], merits[place] = moves[place - 1], merits[place - 1]
            place -= 1
        end
        moves[place], merits[place] = move, worth
    end
end

-- The choice of one move. Values are for its owner, against whom it takes all other seats to play.
local Thinker = {}
Thinker.__index = Thinker

function Thinker.new(rules, owner)
    if type(owner) ~= "number" or owner < 0 or owner >= SEATS then
        error(`turn gives {owner}, and a seat from 0 must be to move`, 3)
    end
    return setmetatable({
        rules = rules,
        owner = owner,
        memory = table.create(MEMORY, 0),
        -- <search>
        deadline = math.huge,
        is_late = false,
        is_cut_short = false, -- whether any line has stopped before the end of the game
        width = math.huge, -- how many of the moves that look best are followed
        -- </search>
        -- <dice>
        rolls = 0, -- how often the dice have just been rolled in a row
        samples = math.huge, -- how many faces the next roll may look at,
        later_samples = math.huge, -- and the rolls of later turns
        samplings = 0,
        luck = math.random(),
        -- </dice>
    }, Thinker)
end

-- The seat to move, -1 at the end, or with dice next SEATS plus the seat whose roll it is.
function Thinker:to_move(state, mover)
    local turn = self.rules.turn(state)
    -- <roller>
    if turn == "dice" then
        mover = self:roller(state, mover)
    end
    -- </roller>
    return if turn == "dice" then SEATS + mover elseif turn == "over" then -1 else turn
end

-- <roller>
-- Rules that do not say leave it to a guess: the mover, if it often moves next after the dice.
function Thinker:roller(state, mover)
    local rules = self.rules
    local given = rules.roller and rules.roller(state)
    if given and given >= 0 then
        return given
    end
    local keeps = 0
    for trial = 0, 7 do
        local rolled, roll = state, 0
        while roll < 16 and rules.turn(rolled) == "dice" do
            local faces = rules.moves(rolled)
            rolled = rules.after(rolled, faces[(trial + 3 * roll) % 8 * #faces // 8 + 1])
            roll += 1
        end
        keeps += if rules.turn(rolled) == mover then 1 else 0
    end
    return if keeps >= 3 then mover else (mover + 1) % SEATS
end

-- </roller>
-- <search>
-- Sorts the moves by ever deeper searches. The first is always finished.
function Thinker:deepen(state, moves, max_depth, deadline, prunes)
    local depth = 1
    -- <dice>
    self.width = 4
    self.samples = 8
    -- </dice>
    while depth <= max_depth and not self.is_late do
        self.is_cut_short = depth == 1
        -- <dice>
        self.later_samples = math.max(4, self.samples / 8)
        self.samplings = 0
        -- </dice>
        self:rank(state, self.owner, moves, depth, prunes)
        self.deadline = deadline
        -- <dice>
        if self.samplings > 0 and self.samples < 512 then
            self.samples *= 4
            continue
        end
        self.samples = math.min(self.samples, 32)
        -- </dice>
        if not self.is_cut_short then
            break
        end
        depth += 1
    end
end

-- Sorts the moves from the seat's best. If it prunes, only that is sure.
function Thinker:rank(state, seat, moves, depth, prunes)
    local merits = table.create(#moves, -math.huge)
    local alpha = -math.huge
    for index = 1, if depth > 1 then math.min(#moves, self.width) else #moves do
        local value = self:value(self.rules.after(state, moves[index]), seat, depth - 1, alpha, math.huge)
        if self.is_late then
            break
        end
        merits[index] = if seat == self.owner then value else -value
        alpha = if prunes then math.max(alpha, value) else alpha
    end
    sort_by(moves, merits)
end

-- The value of the position after a move. Beyond alpha and beta it is only a bound.
function Thinker:value(state, mover, depth, alpha, beta)
    if os.clock() > self.deadline then
        self.is_late = true
        return 0
    end
    local to_move = self:to_move(state, mover)
    if to_move < 0 then
        return outcome(self.rules.scores(state), self.owner, depth)
    elseif to_move < SEATS and depth > 0 then
        return self:best_reply(state, to_move, depth, alpha, beta)
    end
    -- <dice>
    local may_roll = if AFTERSTATES == 1 then depth > 0 and self.rolls < 16 else self.rolls < 4
    if to_move >= SEATS and may_roll then
        return self:average(state, mover, to_move, depth)
    end
    -- </dice>
    return self:estimate_of(state, to_move)
end

function Thinker:estimate_of(state, to_move)
    local lead = if READS_SCORES == 1 then lead_of(self.rules.scores(state), self.owner) else 0
    return judge(self.rules.cells(state), self.owner, to_move, lead, self.memory)
end

-- Alpha-beta, which tries first the moves that look best one ply ahead.
function Thinker:best_reply(state, seat, depth, alpha, beta)
    local moves = table.clone(self.rules.moves(state))
    if depth == 1 then
        self.is_cut_short = true
    elseif #moves > 1 then
        self:rank(state, seat, moves, 1, false)
    end
    local best = if seat == self.owner then -math.huge else math.huge
    for index = 1, if depth > 1 then math.min(#moves, self.width) else #moves do
        local value = self:value(self.rules.after(state, moves[index]), seat, depth - 1, alpha, beta)
        if seat == self.owner then
            best = math.max(best, value)
            alpha = math.max(alpha, value)
        else
            best = math.min(best, value)
            beta = math.min(beta, value)
        end
        if alpha >= beta or self.is_late then
            break
        end
    end
    return best
end

-- </search>
-- <dice>
-- Expectimax: the mean over the faces, or over a sample that is the same for rival moves.
function Thinker:average(state, mover, to_move, depth)
    local rolls, samples, luck, samplings = self.rolls, self.samples, self.luck, self.samplings
    local faces, weights = self.rules.moves(state), {}
    for index, face in faces do
        weights[index] = self.rules.odds(state, face)
    end
    local total = sample_faces(#faces, samples, luck, weights)
    self.samplings += if #faces > samples then 1 else 0
    local weighted = 0
    for index, weight in weights do
        if weight > 0 and not self.is_late then
            local rolled = self.rules.after(state, faces[index])
            local rolls_again = self.rules.turn(rolled) == "dice"
            self.rolls = if rolls_again then rolls + 1 else 0
            self.samples = if rolls_again then math.max(1, samples * weight / total) else self.later_samples
            self.luck = (luck + 0.618034 * index) % 1
            weighted += weight * self:value(rolled, mover, depth, -math.huge, math.huge)
        end
    end
    self.rolls, self.samples, self.luck = rolls, samples, luck
    local mean = weighted / total
    if AFTERSTATES == 1 and rolls == 0 and self.samplings > samplings then
        -- A sample is noisy, so the estimate from before the roll counts as 8 more.
        mean += (self:estimate_of(state, to_move) - mean) * 8 / (8 + samples)
    end
    return mean
end

-- </dice>
-- <secrets>
function Thinker:name_of(state, move)
    return { string.byte(if self.rules.name then self.rules.name(state, move) else tostring(move), 1, -1) }
end

-- Puts each move first with the policy's chance for it, by adding Gumbel noise.
function Thinker:draw_order(state, moves)
    local cells, merits = self.rules.cells(state), {}
    for index, move in moves do
        local name = self:name_of(state, move)
        merits[index] = log_odds(cells, self.owner, name, #name, self.memory) - math.log(-math.log(math.random()))
    end
    sort_by(moves, merits)
end

-- </secrets>
-- <playouts>
-- Sorts the moves by tree search until the deadline, and without time for that by the policy alone.
function Thinker:grow_tree(state, moves, deadline)
    local rules, board = self.rules, self.memory
    local tree = table.create(math.floor(math.min(8e6, 2e4 + 6e5 * math.max(0, deadline - os.clock()))), 0)
    local last = rules.played and rules.played(state, 0) or -1
    local before = rules.played and rules.played(state, 1) or -1
    plant(rules.cells(state), self.owner, last, before, math.random(2 ^ 30), #tree, board)
    for _, move in moves do
        local child = rules.after(state, move)
        add_move(rules.cells(child), if rules.turn(child) == "over" then 1 else 0, board, tree)
    end
    local began = os.clock()
    sprout(board, tree)
    local longest = os.clock() - began
    while os.clock() + 2 * longest < deadline do
        began = os.clock()
        simulate(board, tree)
        longest = math.max(longest, os.clock() - began)
    end
    local merits = {}
    for index = 1, #moves do
        merits[index] = merit(index - 1, tree)
    end
    sort_by(moves, merits)
end

-- </playouts>
-- Whether a position is that of the sample game after some plies.
function Thinker:agrees(state, mover, ply, report)
    local rules = self.rules
    local to_move = self:to_move(state, mover)
    local choices = if to_move >= 0 then #rules.moves(state) else 0
    local has_cells = (to_move >= 0 and to_move < SEATS) or HAS_SECRETS == 0
    local cells = if has_cells then rules.cells(state) else table.create(SHOWN, 0)
    local scores = if READS_SCORES == 1 or to_move < 0 then rules.scores(state) else table.create(SEATS, 0)
    if #cells ~= SHOWN or #scores < SEATS then
        error(`{#cells} cells and {#scores} scores should be {SHOWN} and {SEATS}`, 0)
    end
    return differences(ply, cells, to_move, choices, scores, report) == 0
end

-- Whether some moves lead from here through the rest of the sample game.
function Thinker:follow(state, mover, ply, report)
    if not self:agrees(state, mover, ply, report) then
        return false
    end
    local turn = self.rules.turn(state)
    for _, move in if ply < SAMPLE_PLIES then self.rules.moves(state) else {} do
        -- <secrets>
        local name = self:name_of(state, move)
        if is_sample_move(ply + 1, name, #name, report) == 0 then
            continue
        end
        -- </secrets>
        local child = self.rules.after(state, move)
        if not self:agrees(state, mover, ply, report) then
            note_change(ply, report)
            return false
        elseif self:follow(child, if turn == "dice" then mover else turn, ply + 1, report) then
            return true
        end
    end
    return ply == SAMPLE_PLIES
end

-- One of rules.moves(state), within the time. Level 1 is the weakest and 5 the strongest.
local function choose_move(rules: any, state: any, seconds: number, given_level: number?): any
    local deadline = os.clock() + seconds * (1 - SPARE_SHARE) - SPARE_SECONDS
    local level = given_level or 5
    if not table.find({ 1, 2, 3, 4, 5 }, level) then
        error("level must be from 1 to 5", 2)
    end
    local blunders, mistakes, depth = table.unpack(LEVELS, 3 * level - 2, 3 * level)
    local thinker = Thinker.new(rules, rules.turn(state))
    local moves, lots = table.clone(rules.moves(state)), {}
    for index = 1, #moves do
        lots[index] = math.random()
    end
    sort_by(moves, lots)
    if #moves > 1 and 100 * math.random() >= blunders then
        -- <search>
        thinker:deepen(state, moves, depth, deadline, mistakes == 0)
        -- </search>
        -- <secrets>
        thinker:draw_order(state, moves)
        -- </secrets>
        -- <playouts>
        thinker:grow_tree(state, moves, if depth > 1 then deadline else 0)
        -- </playouts>
    end
    -- Each move is as likely as the next better one, times the rate of mistakes.
    local place = 0
    while 100 * math.random() < mistakes do
        place += 1
    end
    return moves[place % #moves + 1]
end

-- <search>
-- The first of the best moves by a search of every move and face to this depth, with no clock.
local function move_at_depth(rules: any, state: any, depth: number): any
    local thinker = Thinker.new(rules, rules.turn(state))
    local moves = table.clone(rules.moves(state))
    thinker:rank(state, thinker.owner, moves, math.max(1, depth), true)
    return moves[1]
end

-- </search>
-- Where the rules first differ from playbreed's in a sample game, or "" if they agree.
local function test_rules(rules: any, start: any): string
    local report = table.create(6, 0)
    if Thinker.new(rules, 0):follow(start, 0, 0, report) then
        return ""
    end
    local ply, _, fact, found, expected = table.unpack(report)
    local difference = `{FACT_NAMES[fact + 1]} is {found} and should be {expected}`
    local moves = table.concat(SAMPLE_MOVES, " ", 2, ply + 1)
    return `After {SAMPLE_MOVES[ply + 1]}, {difference}. The moves so far: {moves}`
end

-- <data>
return { choose_move = choose_move, move_at_depth = move_at_depth, test_rules = test_rules }
-- </data>
