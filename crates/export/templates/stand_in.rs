// What `bot.rs` needs of a player, for the linter.
const SEATS: i32 = 2;
const SHOWN: i32 = 9;
const MEMORY: i32 = 9;
const AFTERSTATES: i32 = 1;
const READS_SCORES: i32 = 1;
const HAS_SECRETS: i32 = 0;
const SAMPLE_PLIES: i32 = 1;
static LEVELS: [i32; 15] = [0; 15];
static SAMPLE_MOVES: [&str; 1] = [""];
static FACT_NAMES: [&str; 1] = [""];

macro_rules! stand_ins {
    ($($name:ident($($parameter:ty),*) $(-> $result:ty)?;)*) => {
        $(fn $name($(_: $parameter),*) $(-> $result)? { Default::default() })*
    };
}

stand_ins! {
    lead_of(&[f64], i32) -> f64;
    judge(&[i32], i32, i32, f64, &mut [i32]) -> f64;
    outcome(&[f64], i32, i32) -> f64;
    sample_faces(i32, f64, f64, &mut [f64]) -> f64;
    differences(i32, &[i32], i32, i32, &[f64], &mut [i32]) -> i32;
    is_sample_move(i32, &[i32], i32, &mut [i32]) -> i32;
    log_odds(&[i32], i32, &[i32], i32, &mut [i32]) -> f64;
    plant(&[i32], i32, i32, i32, i32, i32, &mut [i32]);
    add_move(&[i32], i32, &mut [i32], &mut [f64]);
    sprout(&mut [i32], &mut [f64]);
    simulate(&mut [i32], &mut [f64]);
    merit(i32, &[f64]) -> f64;
}
