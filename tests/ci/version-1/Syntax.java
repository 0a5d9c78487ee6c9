/** Every kind of token that a fingerprint numbers. Its fingerprints are pinned, so it must not change. */
class Syntax extends Base {
    int operators(int a, int b, boolean on) {
        int[] cells = new int[a + b - 1];
        cells[0] = a * b / 2 % 3;
        cells[1] += (a & b) | (a ^ ~b) << 1;
        cells[2] -= a++ > b-- ? 0x1f : 'c';
        cells[3] *= a >> 2;
        if (a == b && a != 0 || !on && a <= b && b >= 1.5 && a < 9) {
            return this.size(cells, "cells", null, true);
        }
        return super.operators(b, a, false);
    }

    void statements(List<Object> items) throws IOException {
        assert items != null : String.class;
        for (final Object item : items) {
            if (item instanceof Skip) continue; else open(item);
        }
        do {
            synchronized (this) {
                items.removeIf(Objects::isNull);
                items.forEach(item -> log.info("{} of {}", item, items.stream().distinct().count()));
            }
        } while (again());
        try {
            switch (items.size()) {
                case 0: break;
                default: throw new IOException("left over");
            }
        } catch (RuntimeException e) {
            größe(e);
        } finally {
            close();
        }
    }
}
