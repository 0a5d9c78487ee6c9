package shop.catalog;

import java.io.IOException;
import java.util.concurrent.Callable;

public class SupplierFeed {
    private static final int MAX_ATTEMPTS = 5;

    <T> T withRetries(Callable<T> request) throws Exception {
        long delay = 200;
        for (int attempt = 1; ; attempt++) {
            try {
                return request.call();
            } catch (IOException failure) {
                if (attempt == MAX_ATTEMPTS) {
                    throw new IOException("Gave up after " + attempt + " attempts", failure);
                }
                Thread.sleep(delay);
                delay = Math.min(delay * 2, 5_000);
            }
        }
    }
}
