package shop.catalog;

import java.math.BigDecimal;

public record Item(String sku, BigDecimal price, int quantity, boolean taxable) {}
