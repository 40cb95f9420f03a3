package dq.history;

import dq.connector.jdbc.Database;
import org.junit.jupiter.api.Tag;

@Tag("servers")
class MariaDbHistoryTest extends HistoryContract {
    @Override
    String address() throws Exception {
        return Database.mariaDb().address();
    }
}
