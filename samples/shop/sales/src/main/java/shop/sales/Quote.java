package shop.sales;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.List;
import shop.catalog.Item;

public record Quote(LocalDate expires, List<Item> items) {
    private static final BigDecimal BULK_RATE = new BigDecimal("0.95");

    public boolean isOpen(LocalDate today) {
        return !today.isAfter(expires);
    }

    public BigDecimal estimate(BigDecimal taxRate) {
        BigDecimal sum = BigDecimal.ZERO;
        for (Item item : items) {
            BigDecimal cost = item.price().multiply(BigDecimal.valueOf(item.quantity()));
            if (item.quantity() > 10) {
                cost = cost.multiply(BULK_RATE);
            }
            if (item.taxable()) {
                cost = cost.add(cost.multiply(taxRate));
            }
            sum = sum.add(cost);
        }
        return sum.setScale(2, RoundingMode.HALF_UP);
    }
}
