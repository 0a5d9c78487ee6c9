//! Workspaces for the hint to set its threshold by.

/// Classes of two methods that are no clones. With `open_alike`, the two have the same first statements.
pub fn loners(classes: usize, open_alike: bool) -> Vec<(String, String)> {
    const SHAPES: [&str; 8] = [
        "# = #.#(#);",
        "if (# > #) { #(); }",
        "while (!#) { #--; }",
        "#[#] += # * #;",
        "# = # ? # : null;",
        "synchronized (#) { #.#(); }",
        "#(new #(#), true);",
        "assert # instanceof #;",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let mut statements = |count| {
        let shapes: String = (0..count).map(|_| SHAPES[random.usize(..SHAPES.len())]).collect();
        let spell =
            |letter| if letter == '#' { format!("n{}", random.u32(..)) } else { String::from(letter) };
        shapes.chars().map(spell).collect::<String>().replace(';', ";\n")
    };
    let file = |number| {
        let (start, other) = (statements(4), statements(4));
        let mut method = |name, start| format!("void {name}{number}() {{ {start}{} }}\n", statements(8));
        let methods = [method("load", &start), method("reload", if open_alike { &start } else { &other })];
        (format!("Store{number}.java"), format!("class Store {{{}}}\n", methods.concat()))
    };
    (0..classes).map(file).collect()
}
