/** Results as text for people, and as JUnit XML. Start at {@link dq.cli.report.TextReport}. */
package dq.cli.report;
