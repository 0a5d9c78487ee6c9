//! Methods for the tests. Each is unlike the others, so that any model calls only copies clones.

pub const TOTAL: &str = r#"    long total(List<Order> orders, int limit) {
        long sum = 0;
        for (Order order : orders) {
            if (order.isCancelled() || order.quantity() > limit) {
                log.warn("skipping {}", order.id());
                continue;
            }
            sum += order.price() * order.quantity() - discounts.lookup(order.customer());
            audit.record(order.id(), sum);
        }
        return Math.max(sum, 0);
    }
"#;

pub const UNQUOTE: &str = r#"    String unquote(String text) {
        StringBuilder out = new StringBuilder(text.length());
        int at = text.indexOf('"') + 1;
        while (at < text.length() && text.charAt(at) != '"') {
            char next = text.charAt(at++);
            switch (next) {
                case '\\' -> out.append(escapes.get(text.charAt(at++)));
                case '\n' -> throw new IllegalArgumentException("line break at " + at);
                default -> out.append(next);
            }
        }
        return out.toString().strip();
    }
"#;

pub const FETCH: &str = r#"    byte[] fetch(URI address) throws IOException {
        Connection connection = pool.acquire(address.getHost(), address.getPort());
        try (InputStream stream = connection.send(Request.get(address).withTimeout(timeout))) {
            byte[] content = stream.readAllBytes();
            cache.put(address, new Entry(content, clock.instant().plus(lifetime)));
            return content;
        } catch (SocketTimeoutException late) {
            metrics.counter("timeouts").increment();
            throw new IOException(address + " did not answer", late);
        } finally {
            pool.release(connection);
        }
    }
"#;

const BLOCK: &str = r#"        Canvas canvas = screen.createCanvas(width * scale, height * scale);
        canvas.setBackground(theme.colour("paper").darker(0.1));
        if (canvas.supportsAlpha() && !theme.isFlat()) {
            canvas.drawShadow(margin, margin, width - 2 * margin, height - 2 * margin);
        }
        Font font = fonts.resolve(theme.family(), Math.round(12 * scale));
        canvas.drawText(title.toUpperCase(locale), font, margin + font.ascent());
"#;

/// Two methods that share a block and nothing else. The first is several times as long.
pub fn sharing_a_block() -> [String; 2] {
    let body = |method: &'static str| method.split_once('\n').unwrap().1;
    let before =
        [FETCH, UNQUOTE, TOTAL].map(|method| format!("        if (ready) {{\n{}", body(method))).concat();
    // Other calls, so that these statements are no copies of the methods that they come from.
    let before = before.replace('(', "X(").replace(" X(", " (");
    [
        format!("    Object report() {{\n{before}{BLOCK}        throw failure;\n    }}\n"),
        format!("    void banner() {{\n{BLOCK}    }}\n"),
    ]
}

pub fn class(name: &str, methods: &[&str]) -> String {
    format!("class {name} {{\n{}}}\n", methods.concat())
}
