package dq.history;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.RunException;
import dq.connector.jdbc.Database;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class PostgresHistoryTest extends HistoryContract {
    @Override
    String address() throws Exception {
        return Database.postgres().address();
    }

    @Test
    void aWrongPasswordIsNotShown() throws Exception {
        History history = config(Database.postgres().url() + "?user=nobody&password=wrong-word")
                .open();
        assertThatThrownBy(history::jobs)
                .isInstanceOf(RunException.class)
                .hasMessageContaining("Cannot read the history jdbc:postgresql://127.0.0.1")
                .hasMessageNotContaining("wrong-word");
    }
}
