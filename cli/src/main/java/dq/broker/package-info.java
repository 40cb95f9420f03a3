/**
 * The development broker, which is Kafka's own server in this process. {@link dq.broker.Broker} is all there is to it.
 */
package dq.broker;
