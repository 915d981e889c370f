forecast = None
