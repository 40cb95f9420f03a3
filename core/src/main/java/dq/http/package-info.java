/**
 * Requests to the HTTP servers that sources, sinks and alerts use, with credentials, TLS and retries. Start at
 * {@link dq.http.Endpoint}.
 */
package dq.http;
