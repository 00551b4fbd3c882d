namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Which side of resident data is out of date.</summary>
public enum ResidentArrayStatus
{
    /// <summary>Neither.</summary>
    NoAction,
    /// <summary>The host has written since the last copy.</summary>
    DeviceNeedsRefresh,
    /// <summary>A kernel has written since the last copy.</summary>
    HostNeedsRefresh,
}

/// <summary>Another spelling of the values of <see cref="ResidentArrayStatus"/>.</summary>
public static class FloatResidentArrayStatus
{
    /// <inheritdoc cref="ResidentArrayStatus.NoAction"/>
    public const ResidentArrayStatus NoAction = ResidentArrayStatus.NoAction;

    /// <inheritdoc cref="ResidentArrayStatus.DeviceNeedsRefresh"/>
    public const ResidentArrayStatus DeviceNeedsRefresh = ResidentArrayStatus.DeviceNeedsRefresh;

    /// <inheritdoc cref="ResidentArrayStatus.HostNeedsRefresh"/>
    public const ResidentArrayStatus HostNeedsRefresh = ResidentArrayStatus.HostNeedsRefresh;
}
