//! The ChainMap: every chain of stones, and every region of empty points.

use super::goban::{EDGE, EMPTY, Goban};
use super::register::Coor;

pub const SIDES: [Coor; 4] = [Coor(0, -1), Coor(-1, 0), Coor(1, 0), Coor(0, 1)];

/// Connected stones of one colour, or a connected empty region.
#[derive(Default)]
pub struct Chain {
    /// Where the chain begins among the map's places: its stones come first, and then its liberties.
    first: usize,
    pub size: usize,
    pub liberties: usize,
    /// The colours that touch it.
    pub borders: u8,
}

const NO_CHAIN: u16 = u16::MAX;

pub struct ChainMap {
    /// The index of the chain at each point of the goban.
    chain_of: Vec<u16>,
    chains: Vec<Chain>,
    places: Vec<Coor>,
}

impl ChainMap {
    /// Finds every chain by a breadth-first flood fill, whose queue is the chain's own list of places.
    pub fn new(goban: &Goban) -> Self {
        let count = goban.points.len();
        let mut chain_of = vec![NO_CHAIN; count];
        let mut chains = Vec::with_capacity(count / 4);
        let mut places = Vec::with_capacity(count);
        // The last chain that counted each point as a liberty.
        let mut liberty_of = vec![NO_CHAIN; count];
        let mut liberties = Vec::with_capacity(count);
        goban.places().for_each(|(seed, seed_point)| {
            if chain_of[seed_point] != NO_CHAIN {
                return;
            }
            let id = chains.len() as u16;
            let content = goban.points[seed_point];
            let mut chain = Chain { first: places.len(), ..Chain::default() };
            chain_of[seed_point] = id;
            places.push(seed);
            while let Some(&at) = places.get(chain.first + chain.size) {
                chain.size += 1;
                for (side, point) in SIDES.into_iter().zip(goban.sides(goban.point(at))) {
                    let there = goban.points[point];
                    chain.borders |= 1 << there;
                    if there == content && chain_of[point] != id {
                        chain_of[point] = id;
                        places.push(at.plus(side));
                    } else if there == EMPTY && content != EMPTY && liberty_of[point] != id {
                        liberty_of[point] = id;
                        liberties.push(at.plus(side));
                    }
                }
            }
            chain.borders &= !(1 << content | 1 << EDGE);
            chain.liberties = liberties.len();
            places.append(&mut liberties);
            chains.push(chain);
        });
        Self { chain_of, chains, places }
    }

    /// The chain at a point of the board.
    #[inline(always)]
    pub fn at(&self, point: usize) -> &Chain {
        &self.chains[usize::from(self.chain_of[point])]
    }

    pub fn all(&self) -> &[Chain] {
        &self.chains
    }

    pub fn stones(&self, chain: &Chain) -> &[Coor] {
        &self.places[chain.first..][..chain.size]
    }

    pub fn liberties(&self, chain: &Chain) -> &[Coor] {
        &self.places[chain.first + chain.size..][..chain.liberties]
    }

    /// The different chains of one content that touch a point.
    #[inline(always)]
    pub fn beside(&self, goban: &Goban, point: usize, content: u8) -> impl Iterator<Item = &Chain> + use<'_> {
        let mut ids = [NO_CHAIN; 4];
        for (id, near) in ids.iter_mut().zip(goban.sides(point)) {
            *id = if goban.points[near] == content { self.chain_of[near] } else { NO_CHAIN };
        }
        let is_new =
            move |&side: &usize| ids[side] != NO_CHAIN && (0..side).all(|earlier| ids[earlier] != ids[side]);
        (0..4).filter(is_new).map(move |side| &self.chains[usize::from(ids[side])])
    }
}
