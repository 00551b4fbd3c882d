using System;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Data with a copy on the host and a copy on the device.</summary>
public interface IResidentArray
{
    /// <summary>Which side is out of date.</summary>
    ResidentArrayStatus Status { get; set; }

    /// <summary>Brings the host's copy up to date.</summary>
    void RefreshHost();

    /// <summary>Brings the device's copy up to date.</summary>
    void RefreshDevice();
}

/// <summary>Resident data whose two buffers can be handed to native code.</summary>
public interface IResidentData : IResidentArray
{
    /// <summary>The host buffer.</summary>
    IntPtr HostPointer { get; }

    /// <summary>The device buffer.</summary>
    IntPtr DevicePointer { get; set; }
}

/// <summary>Lets marshallers reach the memory of a resident array without knowing its element type.</summary>
internal interface IResidentOwner
{
    ResidentMemory Memory { get; }
}
