/**
 * Reads the indexes of Elasticsearch and OpenSearch. Start at
 * {@link dq.connector.elasticsearch.ElasticsearchConnector}.
 */
package dq.connector.elasticsearch;
