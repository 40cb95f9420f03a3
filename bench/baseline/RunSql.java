import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;

/** Runs the statements on standard input in DuckDB, and prints the first value that each query returns. */
public final class RunSql {
    public static void main(String[] arguments) throws Exception {
        try (Connection database = DriverManager.getConnection("jdbc:duckdb:")) {
            for (String sql : new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split(";\n")) {
                try (Statement statement = database.createStatement()) {
                    if (statement.execute(sql)) {
                        ResultSet rows = statement.getResultSet();
                        System.out.println(rows.next() ? rows.getString(1) : "");
                    }
                }
            }
        }
    }
}
