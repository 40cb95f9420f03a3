package dq.measure.drift;

/** How readily drift is reported. */
enum Sensitivity {
    LOW(0.0002, 0.3),
    NORMAL(0.005, 0.12),
    HIGH(0.05, 0.05);

    /** How often chance may give a finding in a healthy run, over all its columns and groups. */
    final double chance;

    /** The least change that matters, as Cohen's h. For example, 0.12 is from 50% to 56%, or from 0 to 0.36%. */
    final double effect;

    Sensitivity(double chance, double effect) {
        this.chance = chance;
        this.effect = effect;
    }
}
