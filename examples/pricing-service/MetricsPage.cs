using System.Collections.Concurrent;
using System.Diagnostics.Metrics;

/// <summary>
/// A meter's instruments in Prometheus's text format. Histograms give only their sum and count.
/// OpenTelemetry's exporter does this and more, at the cost of some packages.
/// </summary>
sealed class MetricsPage : IDisposable
{
    readonly MeterListener listener = new();
    readonly ConcurrentDictionary<string, double> series = new();

    public MetricsPage(string meter)
    {
        listener.InstrumentPublished = (instrument, _) =>
        {
            if (instrument.Meter.Name == meter) listener.EnableMeasurementEvents(instrument);
        };
        listener.SetMeasurementEventCallback<long>((instrument, value, tags, _) => Record(instrument, value, tags));
        listener.SetMeasurementEventCallback<double>((instrument, value, tags, _) => Record(instrument, value, tags));
        listener.Start();
    }

    public string Render()
    {
        listener.RecordObservableInstruments();
        return string.Concat(series.Select(pair => FormattableString.Invariant($"{pair.Key} {pair.Value}\n")).Order());
    }

    public void Dispose() => listener.Dispose();

    void Record(Instrument instrument, double value, ReadOnlySpan<KeyValuePair<string, object?>> tags)
    {
        string name = instrument.Name.Replace('.', '_');
        string labels = $"{{{string.Join(',', tags.ToArray().Select(Label))}}}";
        if (instrument.IsObservable)
        {
            series[name + labels] = value;
        }
        else if (instrument is Histogram<double>)
        {
            Add($"{name}_sum{labels}", value);
            Add($"{name}_count{labels}", 1);
        }
        else
        {
            Add(name + labels, value);
        }
    }

    void Add(string key, double value) => series.AddOrUpdate(key, value, (_, total) => total + value);

    static string Label(KeyValuePair<string, object?> tag)
    {
        string value = $"{tag.Value}".Replace(@"\", @"\\").Replace("\"", "\\\"").Replace("\n", @"\n");
        return $"{tag.Key.Replace('.', '_')}=\"{value}\"";
    }
}
