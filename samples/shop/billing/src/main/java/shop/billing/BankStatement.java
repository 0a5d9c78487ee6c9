package shop.billing;

import java.util.ArrayList;
import java.util.List;

public class BankStatement {
    public boolean pays(String row, Invoice invoice) {
        return columns(row).contains(invoice.number());
    }

    static List<String> columns(String row) {
        List<String> columns = new ArrayList<>();
        StringBuilder column = new StringBuilder();
        boolean quoted = false;
        for (int i = 0; i < row.length(); i++) {
            char c = row.charAt(i);
            if (c == '"') {
                quoted = !quoted;
            } else if (c == ';' && !quoted) {
                columns.add(column.toString().trim());
                column.setLength(0);
            } else {
                column.append(c);
            }
        }
        columns.add(column.toString().trim());
        return columns;
    }
}
