//! One function of the intermediate form as JavaScript. A register is a variable, and a pack is an array.
//!
//! Arithmetic and comparisons of numbers are written out at each site, so that an engine learns the types of each.

use rustc_hash::FxHashMap;

use super::Refusal;
use super::objects::Objects;
use super::structure::{Structure, Way};
use crate::front::Translated;
use crate::ir::{
    Arithmetic, Call, Exit, Function, Instruction, Label, Operand, Register, Results, SiteId, Test, Values,
};
use crate::runtime::heap::flag;
use crate::value::Value;

type Result<T> = std::result::Result<T, Refusal>;

/// What is still to be written. A list of these stands in for recursion, which a long function would take too deep.
enum Step {
    Text(&'static str),
    Block(Label),
    Jump { from: Label, to: Label },
}

struct Writer<'a, 'b> {
    translated: &'a Translated,
    function: &'a Function,
    objects: &'a mut Objects<'b>,
    structure: Structure,
    code: String,
    steps: Vec<Step>,
    site: SiteId,
    /// The constants that registers are known to hold, since the start of the block.
    known: FxHashMap<Register, Value>,
}

/// The declaration of the function's maker, which takes the captures and returns a closure.
pub fn write(translated: &Translated, place: usize, objects: &mut Objects<'_>) -> Result<String> {
    let function = &translated.program.functions[place];
    let mut writer = Writer {
        translated,
        function,
        objects,
        structure: Structure::of(function),
        code: String::new(),
        steps: vec![Step::Block(0)],
        site: 0,
        known: FxHashMap::default(),
    };
    while let Some(step) = writer.steps.pop() {
        match step {
            Step::Text(text) => writer.code += text,
            Step::Block(label) => writer.block(label)?,
            Step::Jump { from, to } => match writer.structure.way(from, to) {
                Way::Continue => writer.line(&format!("continue loop{to};")),
                Way::Break => writer.line(&format!("break before{to};")),
                Way::Inline => writer.block(to)?,
            },
        }
    }
    let fixed = (0..function.parameters).map(|register| format!("r{register}"));
    let parameters: Vec<String> = fixed.chain(function.varargs.map(|pack| format!("...r{pack}"))).collect();
    let others =
        (function.parameters..function.registers).filter(|&register| Some(register) != function.varargs);
    let variables: String = others.map(|register| format!(", r{register}")).collect();
    Ok(format!(
        "const f{place} = (captures) => ({}) => {{\nlet spare{variables};\n{}}};\n",
        parameters.join(", "),
        writer.code
    ))
}

impl Writer<'_, '_> {
    fn line(&mut self, line: &str) {
        self.code += line;
        self.code.push('\n');
    }

    fn constant(&self, operand: Operand) -> Option<Value> {
        match operand {
            Operand::Constant(value) => Some(value),
            Operand::Register(register) => self.known.get(&register).copied(),
        }
    }

    fn operand(&mut self, operand: Operand) -> Result<String> {
        match (self.constant(operand), operand) {
            (Some(value), _) | (None, Operand::Constant(value)) => {
                self.objects.value(value, self.translated.program.sites[self.site].line)
            }
            (None, Operand::Register(register)) => Ok(format!("r{register}")),
        }
    }

    fn operands(&mut self, operands: &[Operand]) -> Result<Vec<String>> {
        operands.iter().map(|&operand| self.operand(operand)).collect()
    }

    fn values(&mut self, values: &Values) -> Result<String> {
        let mut parts = self.operands(&values.fixed)?;
        parts.extend(values.pack.map(|pack| format!("...r{pack}")));
        Ok(parts.join(", "))
    }

    fn is_string(&self, operand: Operand) -> bool {
        self.constant(operand).is_some_and(|value| value.as_string().is_some())
    }

    fn set(&mut self, register: Register, expression: &str) {
        self.known.remove(&register);
        self.line(&format!("r{register} = {expression};"));
    }

    fn copy(&mut self, to: Register, from: Operand) -> Result<()> {
        let (constant, expression) = (self.constant(from), self.operand(from)?);
        self.set(to, &expression);
        self.known.extend(constant.map(|value| (to, value)));
        Ok(())
    }

    /// Writes a block, and notes all that it dominates as still to be written.
    fn block(&mut self, label: Label) -> Result<()> {
        if self.structure.heads_loop[label] {
            self.line(&format!("loop{label}: for (;;) {{"));
            self.steps.push(Step::Text("}\n"));
        }
        for join in self.structure.joins[label].clone().into_iter().rev() {
            self.line(&format!("before{join}: {{"));
            self.steps.extend([Step::Block(join), Step::Text("}\n")]);
        }
        self.known.clear();
        let block = &self.function.blocks[label];
        for (site, instruction) in &block.instructions {
            self.site = *site;
            self.instruction(instruction)?;
        }
        self.site = block.exit.0;
        self.exit(label, &block.exit.1)
    }

    fn exit(&mut self, from: Label, exit: &Exit) -> Result<()> {
        match exit {
            &Exit::Jump(to) => self.steps.push(Step::Jump { from, to }),
            &Exit::Branch { test, yes, no } => {
                let test = self.test(test)?;
                self.branch(from, &test, yes, no);
            }
            &Exit::Next { state, variables, body, done } => {
                self.line(&format!("if (spare = r{state}.step()) {{"));
                for variable in 0..variables {
                    let part = ["key", "value"].get(variable).map(ToString::to_string);
                    let part = part.unwrap_or_else(|| format!("results[{variable}]"));
                    self.set(state + 3 + variable, &format!("r{state}.{part}"));
                }
                self.line("}");
                self.branch(from, "spare", body, done);
            }
            Exit::Return(values) => {
                let results = match (values.fixed.len(), values.pack) {
                    (0, None) => "NOTHING".to_owned(),
                    (1, None) => self.values(values)?,
                    _ => format!("[{}]", self.values(values)?),
                };
                self.line(&format!("return {results};"));
            }
            Exit::ReturnCall(call) => {
                let call = self.call(call)?;
                self.line(&format!("return {call};"));
            }
        }
        Ok(())
    }

    /// No way runs on into what follows it, so only the shorter needs braces. That keeps the nesting shallow.
    fn branch(&mut self, from: Label, test: &str, yes: Label, no: Label) {
        let size = |to| {
            if matches!(self.structure.way(from, to), Way::Inline) { self.structure.sizes[to] } else { 0 }
        };
        let (sign, inner, outer) = if size(yes) <= size(no) { ("", yes, no) } else { ("!", no, yes) };
        self.line(&format!("if ({sign}({test})) {{"));
        self.steps.extend([
            Step::Jump { from, to: outer },
            Step::Text("}\n"),
            Step::Jump { from, to: inner },
        ]);
    }

    /// `common` if both operands are numbers, and otherwise `general`.
    fn on_numbers(&mut self, operands: [Operand; 2], common: &str, general: &str) -> Result<String> {
        let mut checks = Vec::new();
        for operand in operands {
            if self.constant(operand).and_then(Value::as_number).is_none() {
                checks.push(format!("typeof {} === \"number\"", self.operand(operand)?));
            }
        }
        checks.dedup();
        Ok(if checks.is_empty() {
            common.to_owned()
        } else {
            format!("{} ? {common} : {general}", checks.join(" && "))
        })
    }

    fn test(&mut self, test: Test) -> Result<String> {
        let (operands, operator, helper) = match test {
            Test::Truthy(value) => {
                return Ok(format!("{0} !== undefined && {0} !== false", self.operand(value)?));
            }
            Test::Equal(left, right) => ([left, right], "===", "equal"),
            Test::Less(left, right) => ([left, right], "<", "less"),
            Test::LessOrEqual(left, right) => ([left, right], "<=", "lessOrEqual"),
        };
        let (left, right) = (self.operand(operands[0])?, self.operand(operands[1])?);
        let (common, general) = (format!("{left} {operator} {right}"), format!("{helper}({left}, {right})"));
        match test {
            Test::Equal(..) if self.translated.heap.strings.eq.is_none() => Ok(common),
            _ => self.on_numbers(operands, &common, &general),
        }
    }

    fn arithmetic(&mut self, operator: Arithmetic, operands: [Operand; 2]) -> Result<String> {
        let (left, right) = (self.operand(operands[0])?, self.operand(operands[1])?);
        let (event, common) = match (operator, right.as_str()) {
            (Arithmetic::Add, _) => ("add", format!("{left} + {right}")),
            (Arithmetic::Subtract, _) => ("sub", format!("{left} - {right}")),
            (Arithmetic::Multiply, _) => ("mul", format!("{left} * {right}")),
            (Arithmetic::Divide, _) => ("div", format!("{left} / {right}")),
            (Arithmetic::FloorDivide, _) => ("idiv", format!("Math.floor({left} / {right})")),
            (Arithmetic::Modulo, _) => ("mod", format!("{left} - Math.floor({left} / {right}) * {right}")),
            (Arithmetic::ConstantPower, "2") => ("pow", format!("{left} * {left}")),
            (Arithmetic::ConstantPower, "3") => ("pow", format!("{left} * {left} * {left}")),
            (Arithmetic::ConstantPower, "0.5") => ("pow", format!("Math.sqrt({left})")),
            (Arithmetic::Power | Arithmetic::ConstantPower, _) => ("pow", format!("power({left}, {right})")),
            (Arithmetic::Negate, _) => ("unm", format!("-{left}")),
        };
        self.on_numbers(operands, &common, &format!("arithmetic(\"__{event}\", {left}, {right})"))
    }

    fn call(&mut self, call: &Call) -> Result<String> {
        let (function, arguments) = (self.operand(call.function)?, self.values(&call.arguments)?);
        Ok(match self.constant(call.function).and_then(Value::as_closure) {
            Some(_) => format!("{function}({arguments})"),
            None => format!("callable({function})({arguments})"),
        })
    }

    /// `table[key]`, if it can never change. That is how a library function comes to be known.
    fn constant_field(&self, table: Operand, key: Operand) -> Option<Value> {
        let Translated { heap, library, .. } = self.translated;
        let table = if self.is_string(table) { library.string } else { self.constant(table)?.as_table()? };
        let value = heap.get(table, self.constant(key)?);
        (heap.has(table, flag::FROZEN) && !value.is_nil()).then_some(value)
    }

    fn get(&mut self, to: Register, table: Operand, key: Operand) -> Result<()> {
        if let Some(value) = self.constant_field(table, key) {
            return self.copy(to, Operand::Constant(value));
        }
        let (holder, name) = (self.operand(table)?, self.operand(key)?);
        let expression = if self.function.varargs.map(Operand::Register) == Some(table) {
            format!("{holder}[{name} - 1]")
        } else if self.is_string(key) {
            format!("field({holder}, {name}, {})", self.site)
        } else {
            format!("index({holder}, {name})")
        };
        self.set(to, &expression);
        Ok(())
    }

    fn take_results(&mut self, call: &str, results: Results) {
        match results {
            Results::Packed(pack) => self.set(pack, &format!("all({call})")),
            Results::Fixed { count: 0, .. } => self.line(&format!("{call};")),
            Results::Fixed { first, count: 1 } => self.set(first, &format!("first({call})")),
            Results::Fixed { first, count } => {
                self.line(&format!("spare = all({call});"));
                (0..count).for_each(|result| self.set(first + result, &format!("spare[{result}]")));
            }
        }
    }

    fn instruction(&mut self, instruction: &Instruction) -> Result<()> {
        let (to, expression) = match *instruction {
            Instruction::Copy { to, from } => return self.copy(to, from),
            Instruction::Get { to, table, key } => return self.get(to, table, key),
            Instruction::Arithmetic { to, operator, left, right } => {
                (to, self.arithmetic(operator, [left, right])?)
            }
            Instruction::ExpectNumber(to) => {
                (to, format!("typeof r{to} === \"number\" ? r{to} : loopBound(r{to})"))
            }
            Instruction::Not { to, of } => (to, format!("!({})", self.test(Test::Truthy(of))?)),
            Instruction::Length { to, of } => (to, format!("length({})", self.operand(of)?)),
            Instruction::Concat { to, ref parts } => {
                let joined = self
                    .operands(parts)?
                    .into_iter()
                    .rev()
                    .reduce(|back, front| format!("concat({front}, {back})"));
                (to, joined.unwrap_or_default())
            }
            Instruction::NewTable { to, template } => (to, self.objects.new_table(template)),
            Instruction::Captured { to, index } => (to, format!("captures[{index}]")),
            Instruction::BeginLoop(to) => (to, format!("Loop.over(r{to}, r{}, r{})", to + 1, to + 2)),
            Instruction::NewClosure { to, function, ref captures } => {
                let maker = self.objects.maker(function);
                self.set(to, &format!("{maker}(spare = [])"));
                let captures = self.operands(captures)?.join(", ");
                self.line(&format!("spare.push({captures});"));
                return Ok(());
            }
            Instruction::Set { table, key, value } => {
                let operands = self.operands(&[table, key, value])?.join(", ");
                self.line(&match self.is_string(key) {
                    true => format!("assignField({operands}, {});", self.site),
                    false => format!("assign({operands});"),
                });
                return Ok(());
            }
            Instruction::SetList { table, first, ref values } => {
                let values = self.values(values)?;
                self.line(&format!("setList(r{table}, {first}, [{values}]);"));
                return Ok(());
            }
            Instruction::Call { ref call, results } => {
                let call = self.call(call)?;
                self.take_results(&call, results);
                return Ok(());
            }
            // Work is not limited. The rules run in a worker, which cannot hang the page.
            Instruction::Tick => return Ok(()),
        };
        self.set(to, &expression);
        Ok(())
    }
}
