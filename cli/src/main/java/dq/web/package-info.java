/**
 * The HTML report, and the dashboard with its API. A template sees only the records here, and escapes all that it takes
 * from them. Start at {@link dq.web.Dashboard}.
 */
package dq.web;
