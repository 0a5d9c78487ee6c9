//! Rewrites of a method that keep its meaning: [`Rewriter::rewrite`].

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;
use fastrand::Rng;
use tree_sitter::{Node, Parser, Tree};

/// The chance that a statement or a name is rewritten, where it can be.
const CHANCE: f32 = 0.6;

type Edit = (Range<usize>, String);

pub struct Rewriter {
    parser: Parser,
    random: Rng,
    /// The variables of all the methods, which new names are drawn from.
    names: Vec<String>,
}

/// A method's text with the nodes of its tree, each before its children.
struct Parsed<'t> {
    text: &'t str,
    nodes: Vec<Node<'t>>,
}

impl Rewriter {
    pub fn new(methods: &[String], random: Rng) -> Result<Rewriter> {
        let mut rewriter = Rewriter { parser: Parser::new(), random, names: Vec::new() };
        rewriter.parser.set_language(&tree_sitter_java_orchard::LANGUAGE.into())?;
        for text in methods {
            if let Some(tree) = rewriter.parse(text) {
                rewriter.names.extend(Parsed::new(&tree, text).scopes().into_keys().map(str::to_owned));
            }
        }
        Ok(rewriter)
    }

    /// `None` if the method, or what it became, has a syntax error.
    pub fn rewrite(&mut self, method: &str) -> Option<String> {
        let mut text = method.to_owned();
        for pass in [Rewriter::restructure, Rewriter::restructure, Rewriter::rename] {
            let tree = self.parse(&text)?;
            let edits = pass(self, &Parsed::new(&tree, &text));
            text = edited(&text, edits);
        }
        self.parse(&text).map(|_| text)
    }

    fn parse(&mut self, text: &str) -> Option<Tree> {
        self.parser.parse(text, None).filter(|tree| !tree.root_node().has_error())
    }

    /// A name that is neither in the text nor in the edits so far.
    fn fresh_name(&mut self, text: &str, edits: &[Edit]) -> Option<String> {
        let mut drawn = (0..100).filter_map(|_| self.random.choice(&self.names));
        drawn.find(|name| !text.contains(*name) && edits.iter().all(|(_, new)| !new.contains(*name))).cloned()
    }

    fn restructure(&mut self, parsed: &Parsed) -> Vec<Edit> {
        let mut edits = Vec::new();
        for &node in parsed.nodes.iter().filter(|node| node.kind().ends_with("_statement")) {
            let Some(name) = self.fresh_name(parsed.text, &edits) else { break };
            let forms: Vec<_> = FORMS.iter().filter_map(|form| form(parsed, node, &name)).collect();
            let is_labelled = node.parent().is_some_and(|parent| parent.kind() == "labeled_statement");
            if !is_labelled && self.random.f32() < CHANCE {
                edits.extend(
                    self.random.choice(forms).map(|form| (node.byte_range(), format!("{{ {form} }}"))),
                );
            }
        }
        edits
    }

    fn rename(&mut self, parsed: &Parsed) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (name, scopes) in parsed.scopes() {
            let uses: Vec<_> = parsed.variables().filter(|&node| parsed.of(node) == name).collect();
            // A use outside every scope is of a field with the same name.
            let is_local =
                uses.iter().all(|node| scopes.iter().any(|scope| scope.contains(&node.start_byte())));
            if is_local
                && self.random.f32() < CHANCE
                && let Some(new) = self.fresh_name(parsed.text, &edits)
            {
                edits.extend(uses.iter().map(|node| (node.byte_range(), new.clone())));
            }
        }
        let own = parsed.nodes.get(1).and_then(|method| method.child_by_field_name("name"));
        if let Some(own) = own.filter(|&own| parsed.text.matches(parsed.of(own)).count() == 1)
            && self.random.f32() < CHANCE
        {
            edits.extend(self.fresh_name(parsed.text, &edits).map(|new| (own.byte_range(), new)));
        }
        edits
    }
}

/// An edit inside another is dropped.
fn edited(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(range, _)| range.start);
    let (mut result, mut done) = (String::new(), 0);
    for (range, new) in edits {
        if range.start >= done {
            result.extend([&text[done..range.start], &new]);
            done = range.end;
        }
    }
    result + &text[done..]
}

impl<'t> Parsed<'t> {
    fn new(tree: &'t Tree, text: &'t str) -> Parsed<'t> {
        let mut cursor = tree.walk();
        let node = |at| {
            cursor.goto_descendant(at);
            cursor.node()
        };
        Parsed { text, nodes: (0..tree.root_node().descendant_count()).map(node).collect() }
    }

    fn of(&self, node: Node) -> &'t str {
        &self.text[node.byte_range()]
    }

    fn field(&self, node: Node, name: &str) -> Option<&'t str> {
        node.child_by_field_name(name).map(|child| self.of(child))
    }

    /// The identifiers that can be a variable.
    fn variables(&self) -> impl Iterator<Item = Node<'t>> {
        self.nodes.iter().copied().filter(|&node| {
            let Some(parent) = node.parent().filter(|_| node.kind() == "identifier") else { return false };
            let is = |field| parent.child_by_field_name(field) == Some(node);
            match parent.kind() {
                "method_invocation" | "method_declaration" => !is("name"),
                "method_reference" => parent.child(0) == Some(node),
                _ => !is("field") && !is("key"),
            }
        })
    }

    /// Each local variable and parameter with its declaration, which has its type.
    fn declarations(&self) -> impl Iterator<Item = (Node<'t>, Node<'t>)> {
        self.nodes.iter().filter_map(|&node| {
            let declaration = match node.kind() {
                "variable_declarator" => {
                    node.parent().filter(|it| it.kind() == "local_variable_declaration")?
                }
                "formal_parameter" | "catch_formal_parameter" | "enhanced_for_statement" => node,
                _ => return None,
            };
            Some((node.child_by_field_name("name")?, declaration))
        })
    }

    /// Where each name means a local variable.
    fn scopes(&self) -> BTreeMap<&'t str, Vec<Range<usize>>> {
        let mut scopes = BTreeMap::<_, Vec<_>>::new();
        for (name, declaration) in self.declarations() {
            let around = match declaration.kind() {
                "enhanced_for_statement" => Some(declaration),
                "formal_parameter" => declaration.parent().and_then(|list| list.parent()),
                _ => declaration.parent(),
            };
            scopes
                .entry(self.of(name))
                .or_default()
                .extend(around.map(|it| name.start_byte()..it.end_byte()));
        }
        scopes
    }

    /// The test of an `if` or a `while`, unless it may bind a pattern's variable.
    fn condition(&self, node: Node<'t>, kind: &str) -> Option<Node<'t>> {
        let condition = node.child_by_field_name("condition").filter(|_| node.kind() == kind)?;
        condition
            .named_child(0)
            .filter(|_| condition.named_child_count() == 1 && !self.of(condition).contains("instanceof"))
    }

    fn negated(&self, condition: Node) -> String {
        match ["left", "operator", "right"].map(|name| self.field(condition, name)) {
            [Some(left), Some("=="), Some(right)] => format!("{left} != {right}"),
            [Some(left), Some("!="), Some(right)] => format!("{left} == {right}"),
            _ => format!("!({})", self.of(condition)),
        }
    }
}

/// Another way to write a statement, given an unused name.
type Form = for<'t> fn(&Parsed<'t>, Node<'t>, &str) -> Option<String>;

const FORMS: [Form; 8] = [
    for_as_while,
    for_each_spelt_out,
    while_with_break,
    swapped_branches,
    nested_ifs,
    named_condition,
    named_result,
    returns_by_if,
];

fn for_as_while(parsed: &Parsed, node: Node, _: &str) -> Option<String> {
    let body = parsed
        .field(node, "body")
        .filter(|body| node.kind() == "for_statement" && !body.contains("continue"))?;
    let [start, update] = ["init", "update"].map(|name| {
        let statement = |part| format!("{};", parsed.of(part).trim_end_matches(';'));
        node.children_by_field_name(name, &mut node.walk())
            .filter(Node::is_named)
            .map(statement)
            .collect::<String>()
    });
    Some(format!("{start} while ({}) {{ {body} {update} }}", parsed.field(node, "condition")?))
}

fn for_each_spelt_out<'t>(parsed: &Parsed<'t>, node: Node<'t>, at: &str) -> Option<String> {
    let [its_type, name, all, body] = ["type", "name", "value", "body"].map(|name| parsed.field(node, name));
    let (item, all, body) = (format!("{} {}", its_type?, name?), all?, body?);
    let (_, declaration) = parsed.declarations().find(|&(name, _)| parsed.of(name) == all)?;
    match declaration.child_by_field_name("type")?.kind() {
        "array_type" if !body.contains(all) => Some(format!(
            "for (int {at} = 0; {at} < {all}.length; {at}++) {{ {item} = {all}[{at}]; {body} }}"
        )),
        "generic_type" => Some(format!(
            "var {at} = {all}.iterator(); while ({at}.hasNext()) {{ {item} = {at}.next(); {body} }}"
        )),
        _ => None,
    }
}

fn while_with_break<'t>(parsed: &Parsed<'t>, node: Node<'t>, _: &str) -> Option<String> {
    let condition = parsed.condition(node, "while_statement").filter(|it| it.kind() != "true")?;
    Some(format!(
        "while (true) {{ if ({}) break; {} }}",
        parsed.negated(condition),
        parsed.field(node, "body")?
    ))
}

fn swapped_branches<'t>(parsed: &Parsed<'t>, node: Node<'t>, _: &str) -> Option<String> {
    let condition = parsed.negated(parsed.condition(node, "if_statement")?);
    let (then, otherwise) = (parsed.field(node, "consequence")?, parsed.field(node, "alternative")?);
    Some(format!("if ({condition}) {{ {otherwise} }} else {{ {then} }}"))
}

fn nested_ifs<'t>(parsed: &Parsed<'t>, node: Node<'t>, _: &str) -> Option<String> {
    let condition =
        parsed.condition(node, "if_statement").filter(|_| parsed.field(node, "alternative").is_none())?;
    let [Some(left), Some("&&"), Some(right)] =
        ["left", "operator", "right"].map(|name| parsed.field(condition, name))
    else {
        return None;
    };
    Some(format!("if ({left}) {{ if ({right}) {} }}", parsed.field(node, "consequence")?))
}

fn named_condition<'t>(parsed: &Parsed<'t>, node: Node<'t>, name: &str) -> Option<String> {
    let condition = parsed.condition(node, "if_statement")?;
    let rest = &parsed.text[condition.end_byte()..node.end_byte()];
    Some(format!("boolean {name} = {}; if ({name}{rest}", parsed.of(condition)))
}

fn returned(node: Node) -> Option<Node> {
    node.named_child(0).filter(|value| node.kind() == "return_statement" && !value.is_extra())
}

fn named_result<'t>(parsed: &Parsed<'t>, node: Node<'t>, name: &str) -> Option<String> {
    let value = returned(node).filter(|value| value.child_count() > 0)?;
    let mut around = std::iter::successors(node.parent(), Node::parent);
    let method = around.find(|it| matches!(it.kind(), "method_declaration" | "lambda_expression"))?;
    Some(format!("{} {name} = {}; return {name};", parsed.field(method, "type")?, parsed.of(value)))
}

fn returns_by_if<'t>(parsed: &Parsed<'t>, node: Node<'t>, _: &str) -> Option<String> {
    let value = returned(node)?;
    let [condition, then, otherwise] =
        ["condition", "consequence", "alternative"].map(|name| parsed.field(value, name));
    Some(format!("if ({}) return {}; return {};", condition?, then?, otherwise?))
}
