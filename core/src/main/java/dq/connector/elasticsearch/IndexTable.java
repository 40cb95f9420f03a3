package dq.connector.elasticsearch;

import com.fasterxml.jackson.core.JsonProcessingException;
import dq.Json;
import dq.RunException;
import dq.Spelling;
import dq.Words;
import dq.config.ConfigValue;
import dq.config.Section;
import dq.engine.Projection;
import dq.http.Endpoint;
import dq.http.HttpCredentials;
import dq.http.IndexResponse;
import dq.io.Address;
import dq.result.Positions;
import dq.spi.DataSource;
import dq.spi.RowWriter;
import dq.spi.ScanRequest;
import dq.spi.StoredColumn;
import dq.value.StoredType;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Reads the documents of an index with the scroll API, which Elasticsearch and OpenSearch share. A scroll sees the
 * index as it was at the start. A page request is never retried, because the server may have moved to the next page.
 */
final class IndexTable implements DataSource.Unsplit {
    private static final int PAGE = 2000;
    private static final String KEEP = "5m";
    private static final String WITH_VECTORS = "{\"exclude_vectors\":false}";
    private static final int BAD_REQUEST = 400;
    private static final Duration RETRY_TIMEOUT = Duration.ofSeconds(2);

    private final Address.Index index;
    private final HttpCredentials credentials;
    private final String query;

    private IndexTable(Address.Index index, HttpCredentials credentials, String query) {
        this.index = index;
        this.credentials = credentials;
        this.query = query;
    }

    static IndexTable of(Address.Index index, Section keys, Path base) {
        return new IndexTable(
                index,
                HttpCredentials.read(index.web(), keys, base),
                keys.get("query").flatMap(ConfigValue::text).orElse(""));
    }

    @Override
    public Optional<Positions> positions() {
        return Optional.of(Positions.inTable(index.name()));
    }

    @Override
    public List<StoredColumn> metadataColumns(Projection columns) {
        return columns.paths().stream()
                .filter(path -> Spelling.fold(path).matches("_id|_index|_routing"))
                .map(path -> new StoredColumn(path, StoredType.Scalar.UNKNOWN))
                .toList();
    }

    @Override
    public void read(ScanRequest request, RowWriter rows) {
        Endpoint server = new Endpoint(index.server(), credentials, "read " + index);
        String search =
                "/%s/_search?scroll=%s&allow_no_indices=false&allow_partial_search_results=false&rest_total_hits_as_int=true"
                        .formatted(Endpoint.encoded(index.name()), KEEP);
        // Elasticsearch 9.2 omits vectors from _source unless asked for them, and other servers reject that option.
        Endpoint.Reply first = server.sendWithRetries(post(server, search, firstRequest(WITH_VECTORS)), RETRY_TIMEOUT);
        if (first.status() == BAD_REQUEST) {
            first = server.sendWithRetries(post(server, search, firstRequest("true")), RETRY_TIMEOUT);
        }
        IndexPage page = new IndexPage(rows, metadataColumns(request.columns()));
        try {
            read(server, first, page);
            long total = page.total;
            long read = page.hits;

            while (page.hits > 0 && read < total) {
                String next = Json.objectOf(List.of("scroll", "scroll_id"), new String[] {KEEP, page.scroll});
                read(server, server.sendWithRetries(post(server, "/_search/scroll", next), Duration.ZERO), page);
                read += page.hits;
                rows.progress(read, total);
            }
            if (read != total) {
                throw server.failure(
                        "it sent " + Words.number(read) + " of " + Words.count(total, "document") + "; run again");
            }
        } finally {
            if (!page.scroll.isEmpty()) {
                release(server, page.scroll);
            }
        }
    }

    private String firstRequest(String source) {
        return Json.text(json -> {
            json.writeStartObject();
            json.writeNumberField("size", PAGE);
            json.writeStringField("sort", "_doc");
            json.writeFieldName("_source");
            json.writeRawValue(source);
            if (!query.isBlank()) {
                json.writeObjectFieldStart("query");
                json.writeObjectFieldStart("query_string");
                json.writeStringField("query", query);
            }
        });
    }

    private static HttpRequest post(Endpoint server, String path, String json) {
        return server.request(path)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json))
                .build();
    }

    private static void read(Endpoint server, Endpoint.Reply reply, IndexPage page) {
        if (!reply.isSuccess()) {
            throw server.failure(IndexResponse.read(reply).describe());
        }
        try {
            page.read(reply.body());
        } catch (IOException e) {
            throw server.failure(
                    e instanceof JsonProcessingException
                            ? "the answer is not that of a search"
                            : String.valueOf(e.getMessage()));
        }
    }

    private static void release(Endpoint server, String scroll) {
        String body = Json.objectOf(List.of("scroll_id"), new String[] {scroll});
        try {
            server.sendWithRetries(
                    server.request("/_search/scroll")
                            .header("Content-Type", "application/json")
                            .method("DELETE", HttpRequest.BodyPublishers.ofString(body))
                            .build(),
                    Duration.ZERO);
        } catch (RunException gone) {
            // The server drops the scroll by itself after a while.
        }
    }
}
