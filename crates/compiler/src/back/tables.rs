//! Making, reading and writing tables. `runtime::table` has the general case of each.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64X2;
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData};

use super::emitter::{Checked, Emitter, Word};
use super::facts::Fact;
use super::guesses::Choice;
use crate::ir::{Operand, Register, Values};
use crate::runtime::arena::{LOWEST_CHANGED, NOTHING, SLOTS, VALUES, WORD};
use crate::runtime::heap::{flag, header};
use crate::runtime::helpers;
use crate::value::{FUNCTIONS, RANGE, Table, Value};

/// A template of more bytes than this is copied by a helper.
const MAX_INLINE_TEMPLATE: u32 = 72 * WORD;
/// Only a helper may change a table that has one of these flags, or add a key to one with one of those.
const GUARDED: u32 = flag::FROZEN | flag::KEPT;
const GUARDED_FROM_NEW_KEYS: u32 = GUARDED | flag::HAS_METATABLE | flag::LISTED;

impl Emitter<'_> {
    /// The operand as a table. If it is not one, that is a wrong guess, or else a case for the `general` block.
    fn indexed(&mut self, operand: Operand, general: Block) -> Checked {
        let otherwise =
            if self.facts.guesses(self.site, Fact::Table, &[operand]) { self.trap() } else { general };
        self.table(operand, otherwise)
    }

    fn is_name(&self, key: Operand) -> bool {
        self.facts.constant(key).is_some_and(|key| key.as_string().is_some())
    }

    /// The address of the node in which this site last found its key, and the value there, which may be nil.
    fn usual_node(&mut self, table: Checked, key: Word, otherwise: Block) -> (Word, Word) {
        let (at, is_tuned) =
            (SLOTS + self.site as u32 * 4, self.facts.is_tuned(self.site, Choice::HelpWithField));
        let slot =
            if is_tuned { self.number(self.facts.heap.arena.field(at)) } else { self.load_fixed_field(at) };
        let (nodes, mask) = (self.field(table, header::NODES), self.field(table, header::MASK));
        let offset = self.builder.ins().band(slot, mask);
        let node = self.builder.ins().iadd(nodes, offset);
        let found = self.load(node, 0);
        self.require_that(IntCC::Equal, found, key, otherwise);
        (node, self.load(node, WORD))
    }

    pub fn get(&mut self, to: Register, table: Operand, key: Operand) {
        let (is_name, is_string_method) = (self.is_name(key), self.facts.is_string_method(key));
        let (subject, key, site) = (self.operand(table), self.operand(key), self.number(self.site as i64));
        let common = |emitter: &mut Self, general| {
            let table = if is_string_method {
                emitter.table(table, general)
            } else {
                emitter.indexed(table, general)
            };
            if is_name {
                let (_, value) = emitter.usual_node(table, key, general);
                emitter.require_found(value, general);
                emitter.assign(to, value);
            } else {
                emitter.get_item(to, table, key, general);
            }
        };
        self.either(if is_name { Choice::HelpWithField } else { Choice::Help }, common, |emitter| {
            let value =
                emitter.help(if is_name { helpers::get_field } else { helpers::get }, &[subject, key, site]);
            emitter.assign(to, value);
        });
        let value = self.builder.use_var(self.variables[to]);
        self.expect_usual_kind(value);
    }

    fn get_item(&mut self, to: Register, table: Checked, key: Word, general: Block) {
        let among_items = |emitter: &mut Self, beyond| {
            let capacity = emitter.field(table, header::CAPACITY);
            emitter.require_that(IntCC::UnsignedLessThanOrEqual, key, capacity, beyond);
            let at = emitter.item_at(table, key);
            let value = emitter.load(at, 0);
            if table.constant.is_none_or(|constant| emitter.facts.heap.has(constant, flag::HAS_METATABLE)) {
                emitter.require_found(value, beyond);
            }
            emitter.assign(to, value);
        };
        self.either(Choice::Beyond, among_items, |emitter| {
            emitter.require_lack(table, flag::KEYED | flag::HAS_METATABLE, general);
            let nil = emitter.constant(Value::NIL);
            emitter.assign(to, nil);
        });
    }

    /// [`crate::Heap::note_change`], if the value that a table is given is an object.
    fn note_change(&mut self, table: Checked, value: Operand) {
        let note = |emitter: &mut Self| {
            let lowest = emitter.load_fixed_field(LOWEST_CHANGED);
            let lowest = emitter.builder.ins().umin(lowest, table.address);
            emitter.store_fixed_field(LOWEST_CHANGED, lowest);
        };
        let unless_object = |emitter: &mut Self, object| {
            let word = emitter.operand(value);
            let offset = emitter.plus(word, -FUNCTIONS);
            let is_plain = emitter.compare(IntCC::UnsignedGreaterThanOrEqual, offset, 2 * RANGE);
            emitter.require(is_plain, object);
        };
        match self.facts.of(value) {
            Fact::Whole => {}
            Fact::Constant(value) if value.as_object().is_none() => {}
            Fact::Unknown => self.either(Choice::Object, unless_object, note),
            Fact::Table | Fact::Constant(_) => note(self),
        }
    }

    pub fn set(&mut self, table: Operand, key: Operand, content: Operand) {
        let is_name = self.is_name(key);
        let [subject, key, value] = [table, key, content].map(|operand| self.operand(operand));
        let common = |emitter: &mut Self, general| {
            let table = emitter.indexed(table, general);
            emitter.note_change(table, content);
            if is_name {
                emitter.require_lack(table, GUARDED, general);
                let (node, old) = emitter.usual_node(table, key, general);
                emitter.require_not(old, Value::NIL, general);
                emitter.store(node, WORD, value);
            } else {
                emitter.present(content, general);
                emitter.set_item(table, key, value, general);
            }
        };
        self.either(if is_name { Choice::HelpWithField } else { Choice::Help }, common, |emitter| {
            if is_name {
                let site = emitter.number(emitter.site as i64);
                emitter.store_fixed(VALUES, value);
                emitter.help(helpers::set_field, &[subject, key, site]);
            } else {
                emitter.help(helpers::set, &[subject, key, value]);
            }
        });
    }

    fn set_item(&mut self, table: Checked, key: Word, value: Word, general: Block) {
        let (before, length) = (self.plus(key, -1), self.field(table, header::LENGTH));
        let within_list = |emitter: &mut Self, beyond| {
            emitter.require_that(IntCC::UnsignedLessThan, before, length, beyond);
            emitter.require_lack(table, GUARDED, general);
        };
        self.either(Choice::Beyond, within_list, |emitter| {
            let capacity = emitter.field(table, header::CAPACITY);
            emitter.require_that(IntCC::UnsignedLessThan, before, capacity, general);
            emitter.require_lack(table, GUARDED_FROM_NEW_KEYS, general);
            let at_end = |emitter: &mut Self, further| {
                emitter.require_that(IntCC::Equal, before, length, further);
                emitter.set_field(table, header::LENGTH, key);
            };
            emitter.either(Choice::Further, at_end, |emitter| emitter.mark(table, flag::SCATTERED));
        });
        let at = self.item_at(table, key);
        self.store(at, 0, value);
    }

    pub fn length(&mut self, to: Register, of: Operand) {
        let (subject, is_guessed) = (self.operand(of), self.facts.guesses(self.site, Fact::Table, &[of]));
        let of_list = |emitter: &mut Self, general| {
            let table = emitter.indexed(of, general);
            emitter.require_lack(table, flag::SCATTERED | flag::HAS_METATABLE, general);
            let length = emitter.field(table, header::LENGTH);
            emitter.assign(to, length);
        };
        self.either(Choice::Help, of_list, |emitter| {
            let length = emitter.help(helpers::length, &[subject]);
            if is_guessed {
                let (is_whole, wrong) = (emitter.is_whole(length), emitter.trap());
                emitter.require(is_whole, wrong);
            }
            emitter.assign(to, length);
        });
    }

    /// `table.insert(list, value)`.
    pub fn push(&mut self, list: Operand, value: Operand) {
        let wrong = self.trap();
        let (list, word) = (self.table(list, wrong), self.operand(value));
        let with_room = |emitter: &mut Self, general| {
            emitter.present(value, general);
            emitter.note_change(list, value);
            emitter.require_lack(list, GUARDED | flag::LISTED | flag::SCATTERED, general);
            let (length, capacity) =
                (emitter.field(list, header::LENGTH), emitter.field(list, header::CAPACITY));
            emitter.require_that(IntCC::UnsignedLessThan, length, capacity, general);
            let (at, longer) = (emitter.item_at(list, length), emitter.plus(length, 1));
            emitter.store(at, WORD, word);
            emitter.set_field(list, header::LENGTH, longer);
        };
        self.either(Choice::Help, with_room, |emitter| {
            _ = emitter.help(helpers::append, &[list.address, word])
        });
    }

    /// `table.remove(list)`, unless the list is empty or needs a helper.
    pub fn pop(&mut self, list: Operand, general: Block) -> Word {
        let list = self.table(list, general);
        self.require_lack(list, GUARDED | flag::SCATTERED, general);
        let length = self.field(list, header::LENGTH);
        self.require_not(length, Value(0), general);
        let (at, shorter, nil) =
            (self.item_at(list, length), self.plus(length, -1), self.constant(Value::NIL));
        let last = self.load(at, 0);
        self.store(at, 0, nil);
        self.set_field(list, header::LENGTH, shorter);
        last
    }

    /// `setmetatable`, where it is guessed that both are tables and that the first is an ordinary one.
    pub fn set_metatable(&mut self, table: Operand, metatable: Operand) -> Word {
        let wrong = self.trap();
        let (table, given) = (self.table(table, wrong), self.table(metatable, wrong));
        self.require_lack(table, GUARDED | flag::HAS_METATABLE, wrong);
        self.note_change(table, metatable);
        self.set_field(table, header::METATABLE, given.address);
        self.mark(table, flag::HAS_METATABLE);
        table.address
    }

    fn mark(&mut self, table: Checked, flag: u32) {
        let flags = self.field(table, header::FLAGS);
        let flags = self.builder.ins().bor_imm_u(flags, i64::from(flag));
        self.set_field(table, header::FLAGS, flags);
    }

    pub fn set_list(&mut self, table: Operand, first: u32, values: &Values) {
        let general = |emitter: &mut Self| {
            emitter.pass_all(values);
            let arguments = [emitter.operand(table), emitter.number(first)];
            emitter.help(helpers::set_list, &arguments);
        };
        if values.pack.is_some() {
            return general(self);
        }
        let in_order = |emitter: &mut Self, other| {
            let words: Vec<Word> = values.fixed.iter().map(|&value| emitter.present(value, other)).collect();
            let table = emitter.table(table, other);
            let (before, last) = (emitter.number(first - 1), emitter.number(first - 1 + words.len() as u32));
            let (length, capacity) =
                (emitter.field(table, header::LENGTH), emitter.field(table, header::CAPACITY));
            emitter.require_that(IntCC::Equal, length, before, other);
            emitter.require_that(IntCC::UnsignedLessThanOrEqual, last, capacity, other);
            let items = emitter.field(table, header::ITEMS);
            (first..).zip(words).for_each(|(key, word)| emitter.store(items, key * WORD, word));
            emitter.set_field(table, header::LENGTH, last);
        };
        self.either(Choice::Help, in_order, general);
    }

    pub fn new_table(&mut self, to: Register, template: Table) {
        let heap = self.facts.heap;
        let mut fields: [u32; 8] = std::array::from_fn(|place| heap.field(template, 4 * place as u32));
        fields[header::FLAGS as usize / 4] &= !flag::OF_KEPT;
        let part = |field, size| heap.arena.values(heap.field(template, field), size / WORD);
        let (mut items, nodes) = heap.part_sizes(template);
        let mut contents: Vec<Value> = part(header::ITEMS, items).collect();
        if let Some(capacity) = self.usual_capacity(template) {
            fields[header::FLAGS as usize / 4] |= flag::LOOSE;
            fields[header::CAPACITY as usize / 4] = capacity;
            contents = vec![Value::NIL; capacity as usize + 1];
            items = (capacity + 1) * WORD;
        }
        self.count(Choice::Made.counter(self.site));
        let table = if items + nodes > MAX_INLINE_TEMPLATE {
            let template = self.constant(template.into());
            self.help(helpers::clone_template, &[template])
        } else {
            let table = self.new_object(fields, items, nodes);
            contents.extend(part(header::NODES, nodes));
            let nil = self.constant(Value::NIL);
            let words: Vec<Word> = contents
                .into_iter()
                .map(|value| if value.is_nil() { nil } else { self.constant(value) })
                .collect();
            self.fill(table, &words);
            table
        };
        self.assign(to, table);
    }

    /// `table.create` with a constant count, and a value that is guessed not to be nil if there is one.
    pub fn create(&mut self, count: Operand, value: Option<Operand>) -> Word {
        let (count, wrong) = (self.facts.constant(count).map_or(0, |count| count.0 as u32), self.trap());
        let mut fields = [0; 8];
        fields[header::CAPACITY as usize / 4] = count;
        fields[header::LENGTH as usize / 4] = if value.is_some() { count } else { 0 };
        let nil = self.constant(Value::NIL);
        let item = value.map_or(nil, |value| self.present(value, wrong));
        let list = self.new_object(fields, (count + 1) * WORD, 0);
        let mut items = vec![item; count as usize + 1];
        items[0] = nil;
        self.fill(list, &items);
        list
    }

    /// The room to give a table at once, if most of those from its template have grown.
    fn usual_capacity(&self, template: Table) -> Option<u32> {
        let heap = self.facts.heap;
        let (origin, made) = (
            &heap.origins[heap.origin(template) as usize],
            heap.arena.field(Choice::Made.counter(self.site)),
        );
        let mostly_grows =
            !self.facts.guesses.is_counting && !origin.is_exact && origin.grown > u64::from(made / 3);
        Some(origin.usual_capacity).filter(|&usual| mostly_grows && usual > heap.capacity(template))
    }

    /// Writes these words after a new header, two at once where they are the same.
    fn fill(&mut self, object: Word, contents: &[Word]) {
        for (offset, words) in (header::SIZE..).step_by(2 * WORD as usize).zip(contents.chunks(2)) {
            if words.len() == 2 && words[0] == words[1] {
                let (both, pointer) =
                    (self.builder.ins().splat(I64X2, words[0]), self.builder.ins().iadd(self.base, object));
                self.builder.ins().store(MemFlagsData::new().with_notrap(), both, pointer, offset as i32);
            } else {
                [offset, offset + WORD]
                    .into_iter()
                    .zip(words)
                    .for_each(|(offset, &word)| self.store(object, offset, word));
            }
        }
    }

    /// A header with these fields, save that it points to the items and nodes of these sizes that follow it.
    pub fn new_object(&mut self, mut fields: [u32; 8], items: u32, nodes: u32) -> Word {
        let address = self.allocate(header::SIZE + items + nodes);
        fields[header::ITEMS as usize / 4] = if items > 0 { header::SIZE } else { NOTHING };
        fields[header::NODES as usize / 4] = if nodes > 0 { header::SIZE + items } else { NOTHING };
        for (offset, &[low, high]) in (0..).step_by(WORD as usize).zip(fields.as_chunks().0) {
            let mut word = self.number(i64::from(low) | i64::from(high) << 32);
            if offset == header::ITEMS {
                let relative =
                    self.builder.ins().imul_imm_s(address, i64::from(items > 0) | i64::from(nodes > 0) << 32);
                word = self.builder.ins().iadd(word, relative);
            }
            self.store(address, offset, word);
        }
        address
    }
}
