package shop.catalog;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

public class PriceList {
    public Item read(String line) {
        List<String> fields = split(line);
        return new Item(fields.get(0), new BigDecimal(fields.get(1)), 1, true);
    }

    static List<String> split(String line) {
        List<String> fields = new ArrayList<>();
        StringBuilder field = new StringBuilder();
        boolean quoted = false;
        for (int i = 0; i < line.length(); i++) {
            char c = line.charAt(i);
            if (c == '"') {
                quoted = !quoted;
            } else if (c == ',' && !quoted) {
                fields.add(field.toString().trim());
                field.setLength(0);
            } else {
                field.append(c);
            }
        }
        fields.add(field.toString().trim());
        return fields;
    }
}
