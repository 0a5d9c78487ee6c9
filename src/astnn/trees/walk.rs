//! One pass of a cursor over a syntax tree, which cuts it into statement trees: [`walk`].
//!
//! Spellings of one meaning get one tree. Braces, parentheses and modifiers vanish, `a > b` is
//! `b < a`, `i++` is `i = i + 1`, and a declaration is an assignment whose variable knows its type.

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;
use tree_sitter::Tree;

use super::members::{CALLBACKS, Member};
use super::{Class, Label, Lead, MAX_NODES, Node};
use crate::java::words;

/// The words of a name or a string that become its children.
const MAX_WORDS: usize = 4;
/// Later variables of a type share the last rank.
const MAX_RANK: usize = 6;

#[derive(Default)]
pub struct Walked {
    /// In the order in which they start. Some are empty.
    pub statements: Vec<Vec<Node>>,
    pub members: Vec<Member>,
    pub has_package: bool,
}

/// What a node of the syntax tree becomes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// Nothing: its children go to its parent.
    Wrapper,
    Expression,
    Statement,
    /// A statement with others inside, which an end mark follows.
    Compound,
}

/// A node that the cursor is inside.
struct Frame<'t> {
    kind: &'t str,
    role: Role,
    /// The operator or the called name, which labels the node in place of its kind.
    title: Option<(Class, &'t str)>,
    has_receiver: bool,
    /// The type of the variables that it declares.
    declares: Option<&'t str>,
    in_loop_header: bool,
    loops: usize,
    owner: u32,
    /// Where its nodes start in `Walker::open`, and where those of its first child end.
    start: usize,
    first_end: usize,
    children: u32,
    statement: usize,
}

/// A variable is known by its type and by its rank among those of that type, as well as by its name.
#[derive(Default)]
struct Scope<'t> {
    variables: FxHashMap<&'t str, [Label; 2]>,
    counts: FxHashMap<Label, usize>,
}

#[derive(Default)]
struct Walker<'t> {
    text: &'t str,
    frames: Vec<Frame<'t>>,
    /// The finished subtrees of the statements that are still open.
    open: Vec<Node>,
    open_statements: usize,
    closed_nodes: usize,
    fields: Scope<'t>,
    locals: Scope<'t>,
    walked: Walked,
}

pub fn walk(tree: &Tree, text: &str) -> Result<Walked> {
    let mut walker = Walker { text, ..Walker::default() };
    let mut cursor = tree.walk();
    loop {
        if walker.enter(cursor.node(), cursor.field_name().unwrap_or_default()) {
            if cursor.goto_first_child() {
                continue;
            }
            walker.leave()?;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return Ok(walker.walked);
            }
            walker.leave()?;
        }
    }
}

/// `None` for what is left out with all that is in it.
fn role(kind: &str) -> Option<Role> {
    Some(match kind {
        "line_comment"
        | "block_comment"
        | "package_declaration"
        | "import_declaration"
        | "modifiers"
        | "annotation"
        | "marker_annotation"
        | "type_parameters"
        | "type_arguments"
        | "throws"
        | "dimensions"
        | "superclass"
        | "super_interfaces"
        | "extends_interfaces"
        | "permits"
        | "module_declaration" => {
            return None;
        }
        "method_declaration"
        | "constructor_declaration"
        | "compact_constructor_declaration"
        | "if_statement"
        | "for_statement"
        | "enhanced_for_statement"
        | "while_statement"
        | "do_statement"
        | "switch_expression"
        | "try_statement"
        | "try_with_resources_statement"
        | "synchronized_statement" => Role::Compound,
        "expression_statement"
        | "variable_declarator"
        | "return_statement"
        | "break_statement"
        | "continue_statement"
        | "throw_statement"
        | "assert_statement"
        | "yield_statement"
        | "switch_label"
        | "catch_clause"
        | "finally_clause"
        | "explicit_constructor_invocation"
        | "enum_constant"
        | "ERROR" => Role::Statement,
        "parenthesized_expression"
        | "argument_list"
        | "formal_parameters"
        | "formal_parameter"
        | "block"
        | "inferred_parameters"
        | "constructor_body"
        | "class_body"
        | "local_variable_declaration"
        | "field_declaration"
        | "switch_block"
        | "switch_block_statement_group"
        | "switch_rule"
        | "catch_type"
        | "catch_formal_parameter"
        | "resource_specification"
        | "dimensions_expr"
        | "labeled_statement" => Role::Wrapper,
        _ => Role::Expression,
    })
}

fn is_type(kind: &str) -> bool {
    kind.ends_with("type_identifier") || kind.ends_with("_type") && kind != "catch_type"
}

/// `java.util.List<T>[]` to `List` and 1.
fn element_and_dimensions(text: &str) -> (&str, usize) {
    let name = text.split(['<', '[']).next().and_then(|name| name.rsplit('.').next()).unwrap_or_default();
    (name.trim(), text.rsplit('>').next().unwrap_or_default().matches('[').count())
}

fn syntax(text: &str) -> Label {
    Label::new(Class::Syntax, text)
}

impl<'t> Walker<'t> {
    /// Returns whether a frame was opened for the node's children.
    fn enter(&mut self, node: tree_sitter::Node<'t>, field: &str) -> bool {
        let kind = node.kind();
        let text = self.text.get(node.byte_range()).unwrap_or_default();
        self.walked.has_package |= kind == "package_declaration";
        if self.describes_parent(node, kind, field, text)
            || !node.is_named()
            || self.leaf(node, kind, field, text)
        {
            return false;
        }
        let Some(mut role) = role(kind) else { return false };
        let parent = self.frames.last();
        let in_loop_header = field == "init" || parent.is_some_and(|parent| parent.in_loop_header);
        role = match role {
            Role::Statement if in_loop_header => Role::Expression,
            Role::Expression if self.open_statements == 0 => Role::Wrapper,
            // The chain that an `else if` belongs to has one end.
            Role::Compound if field == "alternative" && kind == "if_statement" => Role::Statement,
            role => role,
        };
        let frame = Frame {
            kind,
            role,
            title: None,
            has_receiver: false,
            declares: parent.filter(|_| kind == "variable_declarator").and_then(|parent| parent.declares),
            in_loop_header,
            loops: parent.map_or(0, |parent| parent.loops) + usize::from(kind.ends_with("for_statement")),
            owner: parent.map_or(0, |parent| parent.owner),
            start: self.open.len(),
            first_end: self.open.len(),
            children: 0,
            statement: self.walked.statements.len(),
        };
        if matches!(role, Role::Statement | Role::Compound) {
            if self.open_statements == 0 {
                self.open_member(node, &frame);
            }
            self.open_statements += 1;
            self.walked.statements.push(Vec::new());
        }
        self.frames.push(frame);
        true
    }

    fn open_member(&mut self, node: tree_sitter::Node, frame: &Frame) {
        let name = node.child_by_field_name("name");
        let header = name.and_then(|name| self.text.get(node.start_byte()..name.start_byte()));
        let name = name.and_then(|name| self.text.get(name.byte_range()));
        self.walked.members.push(Member {
            name: name.map(|name| Label::new(Class::Declared, name).spelling),
            owner: frame.owner,
            is_callback: name.is_some_and(|name| CALLBACKS.contains(&name))
                || header.is_some_and(|header| header.contains("@Override")),
            statements: frame.statement..frame.statement,
        });
    }

    /// Takes in a node that only says something of its parent, and returns whether this was one.
    fn describes_parent(
        &mut self,
        node: tree_sitter::Node,
        kind: &'t str,
        field: &str,
        text: &'t str,
    ) -> bool {
        let Some(parent) = self.frames.last_mut() else { return false };
        parent.has_receiver |= field == "object";
        match (parent.kind, field) {
            (_, "operator") => parent.title = Some((Class::Syntax, kind)),
            ("update_expression", _) if kind == "++" => parent.title = Some((Class::Syntax, "+=")),
            ("update_expression", _) if kind == "--" => parent.title = Some((Class::Syntax, "-=")),
            ("method_invocation", "name") => parent.title = Some((Class::Call, text)),
            ("field_access", "field") => parent.title = Some((Class::Name, text)),
            (
                "class_declaration" | "enum_declaration" | "record_declaration" | "interface_declaration",
                "name",
            ) => {
                parent.owner = Label::new(Class::Type, text).spelling;
            }
            (
                "local_variable_declaration"
                | "field_declaration"
                | "formal_parameter"
                | "resource"
                | "enhanced_for_statement",
                "type",
            ) => parent.declares = Some(text),
            ("if_statement", _) if kind == "else" && !node.is_named() => self.mark("else"),
            _ => return false,
        }
        true
    }

    /// Adds a name, a type or a literal, and returns whether the node was one.
    fn leaf(&mut self, node: tree_sitter::Node, kind: &str, field: &str, text: &'t str) -> bool {
        let start = self.open.len();
        match kind {
            "identifier" => self.name(node, field, text),
            "string_literal" | "character_literal" => {
                let quote = if kind == "string_literal" { '"' } else { '\'' };
                self.push_spelt(Class::Text, text.trim_matches(quote), Lead::None, 0);
            }
            _ if kind.ends_with("integer_literal") || kind.ends_with("point_literal") => {
                let digits = text.to_ascii_lowercase().replace('_', "");
                let digits = digits.trim_end_matches('l');
                self.push(Label::new(Class::Number, digits.trim_suffix(".0")), Lead::None, 0);
            }
            _ if is_type(kind) => self.push_spelt(Class::Type, element_and_dimensions(text).0, Lead::None, 0),
            _ => return false,
        }
        match self.open_statements {
            0 => self.open.truncate(start),
            _ => self.adopt(1),
        }
        true
    }

    fn name(&mut self, node: tree_sitter::Node, field: &str, name: &'t str) {
        let parent = self.frames.last().map_or("", |parent| parent.kind);
        if field == "name" && parent.ends_with("_declaration") {
            return self.push_spelt(Class::Declared, name, Lead::None, 0);
        }
        if matches!(field, "name" | "parameters") || parent == "inferred_parameters" {
            // C's way to declare an array: `int a[]`.
            let after = self.text.get(node.end_byte()..).unwrap_or_default();
            self.declare(
                name,
                after.bytes().take_while(|byte| b"[] ".contains(byte)).filter(|&b| b == b'[').count(),
            );
        }
        match self.locals.variables.get(name).or(self.fields.variables.get(name)) {
            Some(&[its_type, rank]) => {
                self.push(its_type, Lead::None, 0);
                self.push(rank, Lead::None, 0);
                self.push_spelt(Class::Declared, name, Lead::None, 2);
            }
            None => self.push_spelt(Class::Name, name, Lead::None, 0),
        }
    }

    fn declare(&mut self, name: &'t str, more_dimensions: usize) {
        let [.., outer, parent] = &self.frames[..] else { return };
        let (element, dimensions) = element_and_dimensions(parent.declares.unwrap_or("var"));
        let its_type =
            Label::new(Class::Type, &(element.to_owned() + &"[]".repeat(dimensions + more_dimensions)));
        let scope = if outer.kind == "field_declaration" { &mut self.fields } else { &mut self.locals };
        let rank = if parent.in_loop_header || parent.kind == "enhanced_for_statement" {
            format!("counter {}", parent.loops.min(MAX_RANK))
        } else {
            let count = scope.counts.entry(its_type).or_default();
            *count += 1;
            format!("variable {}", MAX_RANK.min(*count))
        };
        scope.variables.insert(name, [its_type, syntax(&rank)]);
    }

    fn leave(&mut self) -> Result<()> {
        let Some(frame) = self.frames.pop() else { return Ok(()) };
        match (frame.role, frame.kind, frame.children) {
            (Role::Wrapper, ..) | (_, "expression_statement", 1) => {}
            (Role::Statement, "variable_declarator", 1) => self.open.truncate(frame.start),
            _ => self.push_parent(&frame),
        }
        match frame.role {
            Role::Wrapper => self.adopt(frame.children),
            Role::Expression => self.adopt(1),
            Role::Statement | Role::Compound => self.close_statement(&frame),
        }
        ensure!(
            self.closed_nodes + self.open.len() <= MAX_NODES,
            "too large for the ASTNN, which reads up to {MAX_NODES} syntax nodes"
        );
        Ok(())
    }

    fn push_parent(&mut self, frame: &Frame) {
        let mut children = frame.children;
        match frame.title {
            Some((Class::Syntax, operator)) => {
                if frame.kind == "update_expression" {
                    self.push(Label::new(Class::Number, "1"), Lead::None, 0);
                    children += 1;
                }
                let assigns = frame.kind != "binary_expression" && children == 2;
                match operator.strip_suffix('=').filter(|operator| assigns && !operator.is_empty()) {
                    Some(operator) => {
                        self.open.extend_from_within(frame.start..frame.first_end);
                        self.push_operator(operator, Lead::Last, 2);
                        self.push_operator("=", Lead::First, 2);
                    }
                    None => self.push_operator(operator, Lead::First, children),
                }
            }
            Some((class, name)) => self.push_spelt(
                class,
                name,
                if frame.has_receiver { Lead::First } else { Lead::None },
                children,
            ),
            None if frame.kind == "variable_declarator" => self.push_operator("=", Lead::First, children),
            None => self.push(syntax(frame.kind), Lead::First, children),
        }
    }

    fn push_operator(&mut self, operator: &str, left: Lead, children: u32) {
        let (operator, lead) = match operator {
            "+" | "*" | "==" | "!=" | "&" | "|" | "^" | "&&" | "||" => (operator, Lead::None),
            ">" => ("<", Lead::Last),
            ">=" => ("<=", Lead::Last),
            _ => (operator, left),
        };
        self.push(syntax(operator), lead, children);
    }

    fn close_statement(&mut self, frame: &Frame) {
        self.closed_nodes += self.open.len() - frame.start;
        self.walked.statements[frame.statement] = self.open.split_off(frame.start);
        if frame.role == Role::Compound {
            self.mark("end");
        }
        self.open_statements -= 1;
        if let Some(member) = self.walked.members.last_mut().filter(|_| self.open_statements == 0) {
            member.statements.end = self.walked.statements.len();
            self.locals = Scope::default();
        }
    }

    /// Gives the innermost frame the subtrees that were just finished.
    fn adopt(&mut self, children: u32) {
        if let Some(parent) = self.frames.last_mut() {
            if parent.children == 0 {
                parent.first_end = self.open.len();
            }
            parent.children += children;
        }
    }

    fn mark(&mut self, name: &str) {
        self.closed_nodes += 1;
        self.walked.statements.push(vec![Node { label: syntax(name), lead: Lead::None, children: 0 }]);
    }

    fn push(&mut self, label: Label, lead: Lead, children: u32) {
        self.open.push(Node { label, lead, children });
    }

    /// A node with its words as further children, so that a spelling never seen still means something.
    fn push_spelt(&mut self, class: Class, text: &str, lead: Lead, mut children: u32) {
        if class == Class::Text || words(text).nth(1).is_some() {
            let word_class = if class == Class::Declared { Class::DeclaredWord } else { Class::Word };
            for word in words(text).take(MAX_WORDS) {
                self.push(Label::new(word_class, word), Lead::None, 0);
                children += 1;
            }
        }
        self.push(Label::new(class, text), lead, children);
    }
}
