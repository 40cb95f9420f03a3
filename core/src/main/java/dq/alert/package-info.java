/**
 * Messages about results, and their delivery by webhook and e-mail. Start at {@link dq.alert.Alert}. A new kind of
 * webhook is a {@link dq.alert.WebhookFormat}.
 */
package dq.alert;
