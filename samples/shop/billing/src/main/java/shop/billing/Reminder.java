package shop.billing;

import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import shop.catalog.Customer;

public class Reminder {
    public String letter(Customer customer, Invoice invoice, LocalDate due, LocalDate today) {
        long late = ChronoUnit.DAYS.between(due, today);
        if (late <= 0 || invoice.isEmpty()) {
            throw new IllegalArgumentException("Nothing is overdue on " + invoice.number());
        }
        int level = (int) Math.min(late / 14, 2);
        String heading = switch (level) {
            case 0 -> "A friendly reminder";
            case 1 -> "Second reminder";
            default -> "Final notice";
        };
        LocalDate deadline = today.plusWeeks(level == 2 ? 1 : 2);
        while (deadline.getDayOfWeek().getValue() > 5) {
            deadline = deadline.plusDays(1);
        }
        StringBuilder page = new StringBuilder();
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
        String body = "Invoice %s is %d days late. Please pay by %s.".formatted(invoice.number(), late, deadline);
        String fee = level > 0 ? "A fee of " + 5 * level + " euros has been added." : "";
        return String.join("\n\n", page, heading, body, fee).stripTrailing();
    }
}
