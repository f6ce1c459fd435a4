-- The Game of the Amazons on five by five, written with classes. A turn is two moves: an amazon walks, and then shoots.
local SIZE = 5
local EMPTY, ARROW = 0, 3

local Square = {}
Square.__index = Square

function Square.new(row, column)
	return setmetatable({ row = row, column = column }, Square)
end

function Square.__add(square, step)
	return Square.new(square.row + step.row, square.column + step.column)
end

function Square.__tostring(square)
	return string.char(96 + square.column) .. square.row
end

function Square:is_on_board()
	return self.row >= 1 and self.row <= SIZE and self.column >= 1 and self.column <= SIZE
end

local STEPS = {}
for row = -1, 1 do
	for column = -1, 1 do
		if row ~= 0 or column ~= 0 then
			table.insert(STEPS, Square.new(row, column))
		end
	end
end

local Grid = {}
Grid.__index = Grid

function Grid:at(square)
	return self.board[square.row][square.column]
end

function Grid:put(square, content)
	self.board[square.row][square.column] = content
end

local Position = setmetatable({}, Grid)
Position.__index = Position

function Position.new()
	local self = setmetatable({}, Position)
	self.board = {}
	for row = 1, SIZE do
		self.board[row] = table.create(SIZE, EMPTY)
	end
	self.amazons = { { Square.new(5, 2), Square.new(5, 4) }, { Square.new(1, 2), Square.new(1, 4) } }
	self.seat, self.shooting = 1, 0
	for seat, amazons in ipairs(self.amazons) do
		for _, amazon in ipairs(amazons) do
			self:put(amazon, seat)
		end
	end
	return self
end

function Position:reach(from)
	local squares = {}
	for _, step in ipairs(STEPS) do
		local square = from + step
		while square:is_on_board() and self:at(square) == EMPTY do
			squares[#squares + 1] = square
			square += step
		end
	end
	return squares
end

function Position:moves()
	local moves = {}
	for number, amazon in ipairs(self.amazons[self.seat]) do
		if self.shooting == 0 or self.shooting == number then
			for _, square in ipairs(self:reach(amazon)) do
				table.insert(moves, { number = number, from = amazon, to = square })
			end
		end
	end
	return moves
end

function Position:play(move)
	if self.shooting > 0 then
		self:put(move.to, ARROW)
		self.seat, self.shooting = 3 - self.seat, 0
	else
		self:put(move.from, EMPTY)
		self:put(move.to, self.seat)
		self.amazons[self.seat][move.number], self.shooting = move.to, move.number
	end
end

function Position:turn()
	return #self:moves() == 0 and "over" or self.seat
end

return {
	board = { width = SIZE, height = SIZE, neutral = 1, second_seat_sees = "top-bottom" },
	counts = { { name = "shooting", max = 2 } },
	start = Position.new,
	turn = Position.turn,
	moves = Position.moves,
	play = Position.play,
	scores = function(position)
		local is_over = position:turn() == "over"
		return { is_over and position.seat - 1 or 0, is_over and 2 - position.seat or 0 }
	end,
	move_name = function(position, move)
		return tostring(move.from) .. (position.shooting > 0 and "x" or "-") .. tostring(move.to)
	end,
}
