//! The recipes that are built into the program.

use runs::BuiltInRecipe;

/// Each is the file of its name, or after `=` of another's.
macro_rules! recipes {
    ($($name:literal $(= $file:literal)?),* $(,)?) => {
        &[$(BuiltInRecipe { name: $name, text: recipes!(@text $($file)? $name) }),*]
    };
    (@text $file:literal $($name:literal)?) => {
        include_str!(concat!("../recipes/", $file, ".toml"))
    };
}

pub const ALL: &[BuiltInRecipe] = recipes![
    "othello",
    "othello-squares",
    "othello-league",
    "othello-league-open",
    "othello-trees",
    "othello-trees-classic",
    "nim",
    "nim-classic",
    "tictactoe",
    "connect4",
    "kalah",
    "kalah-weights",
    "kalah-classic-ga",
    "tictactoe-funge",
    "othello-funge",
    "othello-funge-classic",
    "othello-funge-scorer" = "othello-funge",
    "go",
    "go-features",
    "go-funge",
    "go-registers",
    "go-registers-classic",
];
