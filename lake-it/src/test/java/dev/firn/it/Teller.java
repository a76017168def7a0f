package dev.firn.it;

import dev.firn.Lakehouse;
import dev.firn.Session;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Random;

/**
 * The process that {@link TransfersIT} starts. For each line {@code TIME COUNT SEED} on standard input it sets its clock,
 * makes that many transfers, prints the id of each once it has committed, and then prints {@link #DONE}.
 */
final class Teller {
    static final int ACCOUNTS = 20;
    static final String DONE = "done";

    private Teller() {}

    public static void main(String[] arguments) throws IOException {
        SetClock clock = new SetClock();
        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        try (Lakehouse lake = Lakehouse.builder()
                        .clock(clock)
                        .set("engine_threads", "1")
                        .open(arguments[0]);
                Session session = lake.session()) {
            for (String line = orders.readLine(); line != null; line = orders.readLine()) {
                List<String> order = List.of(line.split(" "));
                clock.set(Instant.parse(order.get(0)));
                session.execute("CREATE TEMPORARY TABLE IF NOT EXISTS till AS SELECT 1 AS n");
                Random random = new Random(Long.parseLong(order.get(2)));
                for (int i = 0; i < Integer.parseInt(order.get(1)); i++) {
                    String id = order.get(2) + "-" + i;
                    transfer(session, id, random.nextInt(ACCOUNTS), random.nextInt(ACCOUNTS), random.nextInt(-50, 50));
                    System.out.println(id);
                }
                System.out.println(DONE);
            }
        }
    }

    private static void transfer(Session session, String id, int from, int to, int amount) {
        session.transaction(() -> {
            session.execute("UPDATE checking SET balance = balance - ? WHERE id = ?", amount, from);
            session.execute("UPDATE savings SET balance = balance + ? WHERE id = ?", amount, to);
            session.execute("INSERT INTO ledger VALUES (?, ?)", id, amount);
        });
    }
}
