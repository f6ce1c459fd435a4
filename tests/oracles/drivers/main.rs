mod bot;

struct Table<'a> {
    seats: usize,
    lines: &'a [&'a str],
}

impl Table<'_> {
    fn numbers(&self, state: usize) -> impl Iterator<Item = f64> + '_ {
        self.lines[state].rsplit_once(' ').unwrap().0.split(' ').map(|word| word.parse().unwrap())
    }

    fn index(&self, state: usize, place: usize) -> Option<usize> {
        usize::try_from(self.numbers(state).nth(place).unwrap() as i32).ok()
    }
}

impl bot::Rules for Table<'_> {
    type State = usize;
    type Move = usize;

    fn turn(&self, &state: &usize) -> bot::Turn {
        match self.numbers(state).nth(1).unwrap() as i32 {
            -1 => bot::Turn::Over,
            -2 => bot::Turn::Dice,
            seat => bot::Turn::Seat(seat as usize),
        }
    }
    fn moves(&self, &state: &usize) -> Vec<usize> {
        (self.index(state, 0).unwrap()..).take(self.index(state, 5).unwrap()).collect()
    }
    fn after(&self, _: &usize, &chosen: &usize) -> usize {
        chosen
    }
    fn cells(&self, &state: &usize) -> Vec<i32> {
        self.numbers(state).skip(7 + self.seats).map(|cell| cell as i32).collect()
    }
    fn scores(&self, &state: &usize) -> Vec<f64> {
        self.numbers(state).skip(7).take(self.seats).collect()
    }
    fn odds(&self, _: &usize, &face: &usize) -> f64 {
        self.numbers(face).nth(6).unwrap()
    }
    fn roller(&self, &state: &usize) -> Option<usize> {
        self.index(state, 2)
    }
    fn name(&self, _: &usize, &chosen: &usize) -> String {
        self.lines[chosen].rsplit_once(' ').unwrap().1.to_owned()
    }
    fn played(&self, &state: &usize, ago: usize) -> Option<usize> {
        self.index(state, 3 + ago)
    }
}

fn main() {
    let text = std::fs::read_to_string("tree.txt").unwrap();
    let lines: Vec<&str> = text.lines().collect();
    let numbers = |line: &str| line.split(' ').map(|word| word.parse().unwrap()).collect::<Vec<usize>>();
    let [seats, task_count] = numbers(lines[0])[..] else { panic!() };
    let rules = &Table { seats, lines: &lines[1 + task_count..] };
    for task in &lines[1..=task_count] {
        let [kind, state, number, level] = numbers(task)[..] else { panic!() };
        match kind {
            0 => println!("{}", bot::my_self_test()),
            1 => println!("{}", bot::my_test_rules(rules, &state)),
            2 => println!("{}", bot::my_choose_move(rules, &state, number as f64 / 1000.0, level)),
            _ => println!("{}", bot::my_move_at_depth(rules, &state, number as i32)),
        }
    }
}
