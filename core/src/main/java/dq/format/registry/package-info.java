/**
 * Kafka values and keys that name their schema by its id in a registry, which is called framing. Start at {@link
 * dq.format.registry.SchemaRegistry}.
 */
package dq.format.registry;
