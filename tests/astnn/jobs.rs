//! Small jobs, each done in several ways.

pub const GCD: [&str; 2] = [
    "static int gcd(int a, int b) { while (b != 0) { int t = a % b; a = b; b = t; } return a; }",
    "static int divisor(int x, int y) { for (; y != 0; ) { int rest = x % y; x = y; y = rest; } return x; }",
];

pub const SUM: [&str; 2] = [
    "int sum(int[] values) { int sum = 0; for (int value : values) sum += value; return sum; }",
    "int total(int[] a) { int t = 0; int i = 0; while (i < a.length) { t = t + a[i]; i++; } return t; }",
];

pub const LINES: [&str; 2] = [
    "List<String> lines(File file) throws IOException {
        List<String> lines = new ArrayList<>();
        BufferedReader reader = new BufferedReader(new FileReader(file));
        String line;
        while ((line = reader.readLine()) != null) lines.add(line);
        reader.close();
        return lines;
    }",
    "List<String> readAll(File source) throws IOException {
        BufferedReader in = new BufferedReader(new FileReader(source));
        List<String> all = new ArrayList<>();
        for (String text = in.readLine(); text != null; text = in.readLine()) { all.add(text); }
        in.close();
        return all;
    }",
];

pub const JOBS: [[&str; 2]; 3] = [GCD, SUM, LINES];

/// The jobs as a file of groups.
pub fn groups() -> String {
    let lines = JOBS.iter().enumerate().flat_map(|(group, texts)| {
        texts.iter().map(move |code| format!("{}\n", serde_json::json!({"group": group, "code": code})))
    });
    lines.collect()
}
