package shop.sales;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.zip.CRC32;
import shop.catalog.Customer;
import shop.catalog.Item;

public record Parcel(long id, List<Item> items) {
    public void printLabel(Customer customer, Path spool) throws IOException {
        CRC32 checksum = new CRC32();
        items.stream().map(Item::sku).sorted().map(String::getBytes).forEach(checksum::update);
        int pieces = items.stream().mapToInt(Item::quantity).sum();
        var page = new StringBuilder(Long.toHexString(id << 32 | checksum.getValue()) + " x" + pieces + "\n");
        page.append(customer.name().toUpperCase(Locale.ROOT)).append("\n");
        if (customer.company() != null && !customer.company().isBlank()) {
            page.append("c/o ").append(customer.company().strip()).append("\n");
        }
        for (String part : customer.street().split(",")) {
            page.append(part.strip()).append("\n");
        }
        String postcode = customer.postcode().replace(" ", "");
        page.append(String.format("%s %s%n", postcode, customer.city()));
        if (!customer.country().equals(Locale.getDefault().getCountry())) {
            page.append(new Locale("", customer.country()).getDisplayCountry());
        }
        Path draft = Files.createTempFile(Files.createDirectories(spool), "label", ".part");
        try (var out = Files.newBufferedWriter(draft)) {
            for (String line : page.toString().lines().toList()) {
                out.write(line.substring(0, Math.min(line.length(), 35)));
                out.newLine();
            }
        } catch (IOException failure) {
            Files.deleteIfExists(draft);
            throw failure;
        }
        Files.move(draft, spool.resolve(id + ".txt"));
    }
}
