package shop.catalog;

public record Customer(String name, String company, String street, String postcode, String city, String country) {}
