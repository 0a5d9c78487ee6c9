package shop.billing;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import shop.catalog.Item;

public record Invoice(String number, List<Item> items) {
    private static final BigDecimal BULK_RATE = new BigDecimal("0.95");

    public BigDecimal total(BigDecimal taxRate) {
        BigDecimal sum = BigDecimal.ZERO;
        for (Item item : items) {
            BigDecimal amount = item.price().multiply(BigDecimal.valueOf(item.quantity()));
            if (item.quantity() >= 10) {
                amount = amount.multiply(BULK_RATE);
            }
            if (item.taxable()) {
                amount = amount.add(amount.multiply(taxRate));
            }
            sum = sum.add(amount);
        }
        return sum.setScale(2, RoundingMode.HALF_EVEN);
    }

    public boolean isEmpty() {
        return items.isEmpty();
    }
}
